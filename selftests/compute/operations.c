// SPDX-License-Identifier: GPL-2.0
/*
 * Every compute operation, on seeded random input. Each output must be within its bound of a
 * reference, and must have the bits that the vendor's simulator gave.
 */
#include <assert.h>

#include "known_bits.h"
#include "reference.h"

TT_EMBED_KERNEL(dst16, "dst16.elf");
TT_EMBED_KERNEL(dst32, "dst32.elf");
TT_EMBED_KERNEL(dst32_phases1, "dst32_phases1.elf");
TT_EMBED_KERNEL(dst16_phases2, "dst16_phases2.elf");
TT_EMBED_KERNEL(dst32_phases3, "dst32_phases3.elf");

#define FP32	TT_FORMAT_FP32
#define BF16	TT_FORMAT_BF16
#define BFP8	TT_FORMAT_BFP8
#define INT32	TT_FORMAT_INT32

/* The pages of A and of B in the tests of ordinary values. */
#define INPUTS	16

struct setting {
	const char *name;
	const struct tt_kernel *kernel;
	bool fp32_dest;
	int phases;
	enum tt_format a, b, out;
};

/* Each format in each place, with each size of Dst; and each fidelity. */
static const struct setting settings[] = {
	{ "bf16", &dst16, false, 4, BF16, BF16, BF16 },
	{ "fp32", &dst32, true, 4, FP32, FP32, FP32 },
	{ "bfp8", &dst16_phases2, false, 2, BFP8, BFP8, BFP8 },
	{ "narrow", &dst16, false, 4, FP32, FP32, FP32 },
	{ "wide", &dst32, true, 4, BF16, BFP8, BF16 },
	{ "lofi", &dst32_phases1, true, 1, BFP8, BF16, FP32 },
	{ "hifi3", &dst32_phases3, true, 3, BF16, FP32, FP32 },
	{ "shared", &dst32, true, 4, FP32, BF16, BFP8 },
};

/* Where to stop. The first two keep their input's precision throughout. */
#define PURE_SETTINGS	(settings + 2)
#define ALL_SETTINGS	(settings + ARRAY_SIZE(settings))

/* The case being built. The harness gives each test a process of its own. */
static struct {
	char name[40];
	const struct setting *setting;
	uint64_t random;
	int outcome;
	struct script script;
	struct reference ref;
	float out[MAX_PAGES][VALUES];
} job;

TT_FIXTURE(compute);

static uint32_t random_bits(void)
{
	job.random = job.random * 6364136223846793005 + 1442695040888963407;
	return job.random >> 32;
}

static uint32_t below(uint32_t limit)
{
	return (uint64_t)random_bits() * limit >> 32;
}

/* Of either sign, with an exponent in this range. */
static float random_float(int low, int high)
{
	uint32_t exponent = 127 + low + below(high - low + 1);

	return float_of((random_bits() & 0x807fffff) | exponent << 23);
}

static uint32_t dst_tiles(void)
{
	return job.setting->fp32_dest ? 4 : 8;
}

/* Start a case with @inputs pages of ordinary values. Its name is its seed. */
static void begin(const char *name, const struct setting *setting, uint32_t inputs)
{
	struct reference *ref = &job.ref;
	float scaler;

	snprintf(job.name, sizeof(job.name), "%s/%s", name, setting->name);
	job.setting = setting;
	job.outcome = 0;
	job.random = hash(job.name, strlen(job.name));
	job.script = (struct script){ .pages = { inputs, inputs, 1, 0 } };
	ref->fp32_dest = setting->fp32_dest;
	ref->phases = setting->phases;
	ref->sum_phases = setting->phases;
	if (setting->kernel == &dst32)
		ref->sum_phases = test_by_chip(4, 3);
	ref->formats[CB_A] = setting->a;
	ref->formats[CB_B] = setting->b;
	ref->formats[CB_SCALERS] = setting->b;
	ref->formats[CB_OUT] = setting->out;
	ref->packed = 0;

	for (uint32_t i = 0; i < inputs * VALUES; i++) {
		ref->in[CB_A][i / VALUES][i % VALUES] = random_float(-2, 1);
		ref->in[CB_B][i / VALUES][i % VALUES] = random_float(-2, 1);
	}
	/* Only the first 16 values of a scaler may matter. */
	scaler = random_float(-3, 0);
	for (int i = 0; i < VALUES; i++)
		ref->in[CB_SCALERS][0][i] = i < 16 ? scaler : random_float(0, 3);
}

static void append(struct step s)
{
	assert(job.script.num_steps < ARRAY_SIZE(job.script.steps));
	job.script.steps[job.script.num_steps++] = s;
	if (s.op == OP_PACK || s.op == OP_TILIZE || s.op == OP_UNTILIZE)
		job.script.pages[CB_OUT] += s.a;
	assert(job.script.pages[CB_OUT] <= MAX_PAGES);
}

#define STEP(...) append((struct step){ __VA_ARGS__ })

/* With random input tiles. */
static void append_random(uint32_t op, uint32_t idst, uint32_t kind, uint32_t how)
{
	uint32_t a = below(INPUTS), b = below(INPUTS);

	STEP(.op = op, .idst = idst, .kind = kind, .how = how, .a = a, .b = b);
}

/* Run the script. Inputs are left as their formats round them. */
static void run(struct __test_metadata *_metadata, struct tt_device *dev, struct tt_queue *queue)
{
	static float bytes[MAX_PAGES][VALUES];
	struct tt_cb cbs[SCRIPT_CBS];
	struct tt_program_config config = {
		.compute = *job.setting->kernel,
		.cbs = cbs,
		.num_cbs = SCRIPT_CBS,
	};
	struct tt_launch launch = {
		.tiles = tt_tiles(0, 0, 1, 1),
		.compute.per_tile = (const uint32_t *)&job.script,
		.compute.num_per_tile = sizeof(job.script) / sizeof(uint32_t),
	};
	struct tt_buffer_config in_l1 = { .memory = DRM_TT_MEMORY_L1, .tiles = launch.tiles };
	uint32_t size = 0;

	for (uint32_t cb = 0; cb < SCRIPT_CBS; cb++) {
		enum tt_format format = job.ref.formats[cb];
		uint32_t pages = job.script.pages[cb];

		size = pages * tt_tile_size(format);
		cbs[cb] = (struct tt_cb){ .index = cb, .format = format, .num_pages = pages };
		in_l1.size = size;
		in_l1.page_size = size;
		ASSERT_OK(tt_buffer_create(dev, &in_l1, &cbs[cb].buffer));
		if (cb == CB_OUT)
			break;
		ASSERT_OK(tt_encode_tiles(bytes, format, job.ref.in[cb], pages));
		ASSERT_OK(tt_decode_tiles(job.ref.in[cb], format, bytes, pages));
		ASSERT_OK(tt_write(queue, cbs[cb].buffer, 0, bytes, size));
	}
	ASSERT_OK(tt_program_create(dev, &config, &launch.program));
	ASSERT_EQ(job.outcome, tt_run(queue, &launch))
		TH_LOG("%s: %s", job.name, tt_error());
	ASSERT_OK(tt_read(queue, cbs[CB_OUT].buffer, 0, bytes, size));
	ASSERT_OK(tt_decode_tiles(job.out, cbs[CB_OUT].format, bytes, job.script.pages[CB_OUT]));
	if (!job.outcome)
		expect_known_bits(_metadata, job.name, bytes, size);

	tt_program_destroy(launch.program);
	for (uint32_t cb = 0; cb < SCRIPT_CBS; cb++)
		tt_buffer_destroy(cbs[cb].buffer);
}

static void run_and_check(struct __test_metadata *_metadata, struct tt_device *dev,
			  struct tt_queue *queue)
{
	int wrong = 0;

	run(_metadata, dev, queue);
	for (uint32_t i = 0; i < job.script.num_steps; i++)
		expect_step(&job.ref, job.script.steps[i]);
	ASSERT_GT(job.ref.packed, 0);
	for (int page = 0; page < job.ref.packed; page++) {
		for (int i = 0; i < VALUES; i++) {
			struct estimate want = job.ref.out[page][i];

			if (!is_acceptable(&job.ref, page, i, job.out[page][i]) && wrong++ < 3)
				TH_LOG("%s: page %d, value %d is %.9g, not %.9g +- %.3g", job.name,
				       page, i, job.out[page][i], want.value, want.error);
		}
	}
	EXPECT_EQ(0, wrong);
}

TEST_F(compute, copy_and_transpose)
{
	for (const struct setting *s = settings; s < ALL_SETTINGS; s++) {
		begin("move", s, INPUTS);
		for (int round = 0; round < 3; round++) {
			STEP(.op = OP_ACQUIRE);
			for (uint32_t i = 0; i < dst_tiles(); i++)
				append_random((i + round) & 1 ? OP_TRANSPOSE : OP_COPY, i,
					      i & 2 ? CB_B : CB_A, 0);
			STEP(.op = OP_PACK, .a = dst_tiles());
		}
		run_and_check(_metadata, self->dev, self->queue);
	}
}

TEST_F(compute, eltwise_with_each_broadcast)
{
	for (const struct setting *s = settings; s < ALL_SETTINGS; s++) {
		begin("eltwise", s, INPUTS);
		for (uint32_t kind = ADD; kind <= MULTIPLY; kind++) {
			STEP(.op = OP_ACQUIRE);
			/* A result replaces what was there. */
			append_random(OP_COPY, below(4), CB_A, 0);
			for (uint32_t how = WHOLE; how <= ELEMENT_0; how++)
				append_random(OP_ELTWISE, how, kind, how);
			STEP(.op = OP_PACK, .a = 4);
		}
		run_and_check(_metadata, self->dev, self->queue);
	}
}

TEST_F(compute, dest_reuse)
{
	for (const struct setting *s = settings; s < ALL_SETTINGS; s++) {
		begin("reuse", s, INPUTS);
		for (uint32_t kind = ADD; kind <= MULTIPLY; kind++) {
			STEP(.op = OP_ACQUIRE);
			for (uint32_t how = WHOLE; how <= ELEMENT_0; how++) {
				append_random(OP_COPY, how, CB_A, 0);
				append_random(OP_REUSE_FIRST, how, kind, how);
			}
			STEP(.op = OP_PACK, .a = 4);
		}
		STEP(.op = OP_ACQUIRE);
		for (uint32_t kind = ADD; kind <= MULTIPLY; kind++) {
			append_random(OP_COPY, kind, CB_B, 0);
			append_random(OP_REUSE_SECOND, kind, kind, WHOLE);
		}
		STEP(.op = OP_PACK, .a = 3);
		run_and_check(_metadata, self->dev, self->queue);
	}
}

TEST_F(compute, matmul_accumulates_tiles_and_blocks)
{
	for (const struct setting *s = settings; s < ALL_SETTINGS; s++) {
		begin("matmul", s, INPUTS);
		STEP(.op = OP_ACQUIRE);
		for (int k = 0; k < 3; k++)
			append_random(OP_MATMUL_TILES, k / 2, 0, k % 2);
		STEP(.op = OP_PACK, .a = 2);
		/* One block that is wide, and one that is tall. */
		for (int tall = 0; tall < 2; tall++) {
			uint32_t cols = tall ? dst_tiles() / 4 : dst_tiles() / 2;

			STEP(.op = OP_ACQUIRE);
			STEP(.op = OP_MATMUL_BLOCK, .idst = tall, .kind = cols, .value = 2 + tall,
			     .how = below(2), .a = 1, .b = 3);
			STEP(.op = OP_PACK, .a = tall + cols * (2 + tall));
		}
		run_and_check(_metadata, self->dev, self->queue);
	}
}

TEST_F(compute, reduce_accumulates_and_pads_with_zeros)
{
	for (const struct setting *s = settings; s < ALL_SETTINGS; s++) {
		begin("reduce", s, INPUTS);
		/* Sums that do not cancel, and maxima below the zero of an empty tile. */
		for (int i = 0; i < INPUTS / 2 * VALUES; i++)
			job.ref.in[CB_A][i / VALUES][i % VALUES] =
				-fabsf(job.ref.in[CB_A][i / VALUES][i % VALUES]);
		for (uint32_t round = 0; round < 4; round++) {
			STEP(.op = OP_ACQUIRE);
			for (uint32_t i = 0; i < 6; i++)
				STEP(.op = OP_REDUCE, .idst = i % 3, .kind = round % 2,
				     .how = i % 3, .a = round / 2 * INPUTS / 2 + below(INPUTS / 2));
			STEP(.op = OP_PACK, .a = 3);
		}
		run_and_check(_metadata, self->dev, self->queue);
	}
}

TEST_F(compute, sum_and_spread_fill_the_tile)
{
	for (const struct setting *s = settings; s < PURE_SETTINGS; s++) {
		begin("whole", s, INPUTS);
		STEP(.op = OP_ACQUIRE);
		for (uint32_t i = 0; i < 4; i++) {
			append_random(OP_COPY, i, CB_A, 0);
			STEP(.op = i % 2 ? OP_SPREAD_TILE : OP_SUM_TILE, .idst = i);
		}
		STEP(.op = OP_PACK, .a = 4);
		run_and_check(_metadata, self->dev, self->queue);
	}
}

TEST_F(compute, tilize_and_untilize)
{
	for (const struct setting *s = settings; s < ALL_SETTINGS; s++) {
		if (s->a != BFP8) {
			begin("tilize", s, INPUTS);
			STEP(.op = OP_TILIZE, .a = 1 + below(INPUTS));
			run_and_check(_metadata, self->dev, self->queue);
		}
		if (s->out != BFP8) {
			begin("untilize", s, INPUTS);
			STEP(.op = OP_UNTILIZE, .a = 1 + below(INPUTS));
			run_and_check(_metadata, self->dev, self->queue);
		}
	}
}

/* Any operation on a tile that has been written. */
static void append_any(uint32_t idst, uint32_t tiles)
{
	static const uint8_t ops[] = {
		OP_COPY, OP_TRANSPOSE, OP_ELTWISE, OP_REUSE_FIRST, OP_REUSE_SECOND, OP_MATMUL_TILES,
		OP_REDUCE, OP_BINARY, OP_WITH_SCALAR, OP_FILL, OP_OWN_REPLAY,
	};
	uint32_t op = ops[below(ARRAY_SIZE(ops))], kind = below(3), how = below(4);

	switch (op) {
	case OP_COPY:
	case OP_TRANSPOSE:
		return append_random(op, idst, kind % 2, 0);
	case OP_MATMUL_TILES:
		return append_random(op, idst, 0, how % 2);
	case OP_REDUCE:
		return append_random(op, idst, SUM, how % 2);
	case OP_BINARY:
		return STEP(.op = op, .idst = idst, .kind = kind, .a = idst, .b = below(tiles));
	case OP_WITH_SCALAR:
	case OP_FILL:
		return STEP(.op = op, .idst = idst, .kind = kind ? MULTIPLY : ADD,
			    .value = bits_of(random_float(-2, 1)));
	case OP_OWN_REPLAY:
		return append_random(op, idst, ADD, WHOLE);
	default:
		return append_random(op, idst, kind, how);
	}
}

TEST_F(compute, any_operation_can_follow_any_other)
{
	for (const struct setting *s = settings; s < ALL_SETTINGS; s++) {
		begin("mixed", s, INPUTS);
		for (int round = 0; round < 5; round++) {
			uint32_t tiles = 1 + below(dst_tiles());

			STEP(.op = OP_ACQUIRE);
			for (uint32_t i = 0; i < tiles; i++)
				append_random(OP_COPY, i, i % 2, 0);
			for (uint32_t i = 0; i < 2 * tiles; i++)
				append_any(i % tiles, tiles);
			STEP(.op = OP_PACK, .a = tiles);
		}
		run_and_check(_metadata, self->dev, self->queue);
	}
}

static const float special[32] = {
	0.0f, -0.0f, INFINITY, -INFINITY, NAN, -NAN, 1, -1, 2, 4, 0.25f, 3, 6, 9,
	FLT_MIN / 128, -FLT_MIN / 128, FLT_MIN, -FLT_MIN, FLT_MAX, -FLT_MAX,
	0x1p126f, 1 / 0x1p64f, 0x1p64f, 0.625f,
	88.72283f, 88.72284f, -87.33654f, -88, 0x1p31f, -0x1p31f, 0x1.fffffep30f, -0.99999994f,
};

/* The first page pairs all special values; the others are half any bits, half of modest size. */
static void spread_over_all_floats(void)
{
	for (int i = 0; i < VALUES; i++) {
		job.ref.in[CB_A][0][i] = special[i % 32];
		job.ref.in[CB_B][0][i] = special[i / 32];
	}
	for (uint32_t page = 1; page < job.script.pages[CB_A]; page++)
		for (int cb = CB_A; cb <= CB_B; cb++)
			for (int i = 0; i < VALUES; i++)
				job.ref.in[cb][page][i] = page % 2 ? random_float(-5, 6) :
								     random_float(-126, 127);
}

/* Copy each page of A to Dst, with that of B after it if @with_b, apply @s, and pack. */
static void apply_to_all_pages(struct step s, bool with_b)
{
	for (uint32_t page = 0; page < job.script.pages[CB_A]; page += with_b ? 1 : 4) {
		uint32_t tiles = with_b ? 1 : 4;

		STEP(.op = OP_ACQUIRE);
		if (with_b)
			STEP(.op = OP_COPY, .idst = 1, .kind = CB_B, .a = page);
		for (uint32_t i = 0; i < tiles; i++) {
			STEP(.op = OP_COPY, .idst = i, .kind = CB_A, .a = page + i);
			s.idst = i;
			append(s);
		}
		STEP(.op = OP_PACK, .a = tiles);
	}
}

/* The sign of a zero only shows in fp32. */
static void expect_signed_zeros(struct __test_metadata *_metadata)
{
	for (int i = 0; job.setting->fp32_dest && i < VALUES; i++) {
		if (job.ref.out[0][i].value != 0)
			continue;
		ASSERT_EQ(!signbit(job.ref.out[0][i].value), !signbit(job.out[0][i]))
			TH_LOG("%s of %g, %g", job.name, special[i % 32], special[i / 32]);
	}
}

TEST_F(compute, functions_on_every_bf16)
{
	for (uint32_t f = 0; f < SCRIPT_FUNCTIONS; f++) {
		begin(functions[f].name, &settings[0], 1);
		job.script.pages[CB_A] = 64;
		for (uint32_t i = 0; i < 1 << 16; i++)
			job.ref.in[CB_A][i / VALUES][i % VALUES] = float_of(i << 16);
		apply_to_all_pages((struct step){ .op = OP_UNARY, .kind = f }, false);
		run_and_check(_metadata, self->dev, self->queue);
	}
}

TEST_F(compute, functions_over_the_fp32_range)
{
	for (uint32_t f = 0; f < SCRIPT_FUNCTIONS; f++) {
		begin(functions[f].name, &settings[1], INPUTS);
		spread_over_all_floats();
		apply_to_all_pages((struct step){ .op = OP_UNARY, .kind = f }, false);
		run_and_check(_metadata, self->dev, self->queue);
		if (f != F_GELU)
			expect_signed_zeros(_metadata);
	}
}

TEST_F(compute, binary_functions_over_their_range)
{
	static const char * const names[] = { "add", "sub", "mul", "div" };

	for (const struct setting *s = settings; s < PURE_SETTINGS; s++) {
		for (uint32_t kind = ADD; kind <= DIVIDE; kind++) {
			begin(names[kind], s, INPUTS);
			spread_over_all_floats();
			apply_to_all_pages((struct step){ .op = OP_BINARY, .kind = kind, .b = 1 },
					   true);
			run_and_check(_metadata, self->dev, self->queue);
			expect_signed_zeros(_metadata);
		}
	}
}

TEST_F(compute, moves_keep_all_32_bits)
{
	static const struct setting integers = { "int32", &dst32, true, 4, INT32, FP32, INT32 };
	const struct setting *cases[] = { &settings[1], &integers };

	for (size_t c = 0; c < ARRAY_SIZE(cases); c++) {
		begin("bits", cases[c], 1);
		for (int i = 0; i < VALUES; i++)
			job.ref.in[CB_A][0][i] = i < 32 ? special[i] :
							  float_of(random_bits() >> i % 16);
		STEP(.op = OP_ACQUIRE);
		STEP(.op = OP_COPY, .idst = 0, .kind = CB_A);
		STEP(.op = OP_TRANSPOSE, .idst = 1, .kind = CB_A);
		STEP(.op = OP_PACK, .a = 2);
		run(_metadata, self->dev, self->queue);
		for (int i = 0; i < VALUES; i++) {
			uint32_t want = bits_of(job.ref.in[CB_A][0][at(i / SIDE, i % SIDE)]);

			ASSERT_EQ(want, bits_of(job.out[0][at(i / SIDE, i % SIDE)]));
			ASSERT_EQ(want, bits_of(job.out[1][at(i % SIDE, i / SIDE)]));
		}
	}
}

static uint32_t typecast(enum tt_format from, enum tt_format to, float in)
{
	float value = from == INT32 ? (float)(int32_t)bits_of(in) : flushed(in);

	if (to == INT32)
		return !(value < 0x1p31f) ? INT32_MAX :
		       value < -0x1p31f ? INT32_MIN : (int32_t)value;
	if (to == FP32)
		return bits_of(value);
	/* As the packer leaves it. */
	if (isnan(value))
		return bits_of(INFINITY);
	return bits_of(tt_bf16_to_float(tt_float_to_bf16(value)) + 0.0f);
}

TEST_F(compute, typecast_is_exact)
{
	static const struct setting casts[] = {
		{ "fp32-bf16", &dst32, true, 4, FP32, FP32, BF16 },
		{ "fp32-int32", &dst32, true, 4, FP32, FP32, INT32 },
		{ "bf16-int32", &dst32, true, 4, BF16, FP32, INT32 },
		{ "int32-fp32", &dst32, true, 4, INT32, FP32, FP32 },
		{ "int32-bf16", &dst32, true, 4, INT32, FP32, BF16 },
	};

	for (const struct setting *s = casts; s < casts + ARRAY_SIZE(casts); s++) {
		begin("typecast", s, 4);
		spread_over_all_floats();
		/* Ties for bf16, and integers of every size. */
		for (int i = 0; i < VALUES; i++)
			job.ref.in[CB_A][3][i] = float_of(s->a == INT32 ?
				(uint32_t)((int32_t)random_bits() >> i % 32) :
				bits_of(cut(random_float(0, 31), 8)) | 0x8000);
		apply_to_all_pages((struct step){ .op = OP_TYPECAST, .kind = s->a, .how = s->out },
				   false);
		run(_metadata, self->dev, self->queue);
		for (int i = 0; i < 4 * VALUES; i++) {
			float in = job.ref.in[CB_A][i / VALUES][i % VALUES];
			float out = job.out[i / VALUES][i % VALUES];

			ASSERT_EQ(typecast(s->a, s->out, in), bits_of(out))
				TH_LOG("%s of %#x", job.name, bits_of(in));
		}
	}
}

static void expect_recovery(struct __test_metadata *_metadata, struct tt_device *dev,
			    struct tt_queue *queue, const struct setting *setting)
{
	begin("recovered", setting, 1);
	STEP(.op = OP_ACQUIRE);
	STEP(.op = OP_COPY);
	STEP(.op = OP_REUSE_FIRST, .kind = MULTIPLY);
	STEP(.op = OP_PACK, .a = 1);
	run_and_check(_metadata, dev, queue);
}

TEST_F(compute, misuse_fails_its_own_job_only)
{
	static const struct setting integers = { "int32", &dst16, false, 4, INT32, BF16, BF16 };
	static const struct {
		const struct setting *setting;
		struct step step;
	} misuses[] = {
		{ &settings[1], { .op = OP_COPY, .idst = 4 } },
		{ &settings[1], { .op = OP_ELTWISE, .idst = 7 } },
		{ &settings[1], { .op = OP_BINARY, .b = 4 } },
		{ &settings[0], { .op = OP_MATMUL_BLOCK, .kind = 3, .value = 3 } },
		{ &settings[0], { .op = OP_PACK, .a = 9 } },
		{ &settings[2], { .op = OP_TILIZE, .a = 1 } },
		{ &integers, { .op = OP_COPY } },
	};

	for (size_t i = 0; i < ARRAY_SIZE(misuses); i++) {
		begin("misuse", misuses[i].setting, INPUTS);
		job.outcome = -EREMOTEIO;
		STEP(.op = OP_ACQUIRE);
		append(misuses[i].step);
		STEP(.op = OP_PACK, .a = 1);
		run(_metadata, self->dev, self->queue);
		expect_recovery(_metadata, self->dev, self->queue, &settings[i % 2]);
	}
}

TEST_F(compute, an_abandoned_coprocessor_is_scrubbed_without_a_reset)
{
	struct drm_tt_status before, after;

	ASSERT_OK(tt_device_status(self->dev, &before));
	for (uint32_t mess = 0; mess < SCRIPT_MESSES; mess++) {
		begin("abandoned", &settings[1], 1);
		job.outcome = -EREMOTEIO;
		STEP(.op = OP_ACQUIRE);
		if (mess == AFTER_AN_UNPACK_TO_DST)
			STEP(.op = OP_COPY);
		STEP(.op = OP_ABANDON, .kind = mess);
		STEP(.op = OP_PACK, .a = 1);
		run(_metadata, self->dev, self->queue);
		expect_recovery(_metadata, self->dev, self->queue, &settings[mess % 2]);
	}
	ASSERT_OK(tt_device_status(self->dev, &after));
	EXPECT_EQ(before.resets, after.resets);
}

TEST_HARNESS_MAIN

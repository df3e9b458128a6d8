// SPDX-License-Identifier: MIT
/*
 * One tile streams each layer's weights from DRAM into a remote circular buffer. Each receiver
 * multiplies its own activations by its columns of them, where they land.
 */
#include <err.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <tt/remote_cb.h>

#include "kernels/args.h"
#include "product.h"

TT_EMBED_KERNEL(fetch, "fetch.elf");
TT_EMBED_KERNEL(send, "send.elf");
TT_EMBED_KERNEL(receive, "receive.elf");
TT_EMBED_KERNEL(collect, "collect.elf");
TT_EMBED_KERNEL(compute_bfp8, "compute_bfp8.elf");
TT_EMBED_KERNEL(compute_bf16, "compute_bf16.elf");

#define COUNT_UNIT		16
#define MIN_CORRELATION		0.999
#define MAX_CHECKED_TERMS	(1 << 24)

static const char usage[] =
	"Usage: remote-cb-matmul [OPTION]...\n"
	"Stream weights through a remote circular buffer into matrix products, and check them.\n"
	"\n"
	"  --m M               rows of activations and output (32)\n"
	"  --k K               the inner size (4096)\n"
	"  --n N               columns of weights, over all receivers (128)\n"
	"  --num-blocks B      slices of K in a layer (8)\n"
	"  --cb-num-blocks B   depth of each receiver's ring, at least --num-blocks (8)\n"
	"  --cb-padding BYTES  spare bytes after the ring (16)\n"
	"  --num-tests T       launches; the ring's state carries over (1)\n"
	"  --data-type 0|1     weights in bfp8 at LoFi, or in bf16 at HiFi2 (0)\n"
	"  --num-receivers R   tiles that multiply (1)\n"
	"  --num-layers L      products in a launch, each with its own weights (1)\n"
	"  --use-sub-devices   run sender and receivers from two queues, not as one group\n"
	"  --out FILE          save every layer's M x N output as raw little-endian float32\n"
	"  --check             run kernels that check their every transfer\n";

enum number {
	M, K, N, BLOCKS, RING_BLOCKS, PADDING, TESTS, DATA_TYPE, RECEIVERS, LAYERS, NUM_NUMBERS
};

static const struct {
	const char *option;
	uint32_t preset;
	uint32_t min;
	uint32_t max;
} numbers[NUM_NUMBERS] = {
	[M] = { "--m", 32, 1, 1 << 15 },
	[K] = { "--k", 4096, 1, 1 << 15 },
	[N] = { "--n", 128, 1, 1 << 15 },
	[BLOCKS] = { "--num-blocks", 8, 1, 1 << 10 },
	[RING_BLOCKS] = { "--cb-num-blocks", 8, 1, 1 << 11 },
	[PADDING] = { "--cb-padding", 16, 0, 1 << 21 },
	[TESTS] = { "--num-tests", 1, 1, 1 << 20 },
	[DATA_TYPE] = { "--data-type", 0, 0, 1 },
	[RECEIVERS] = { "--num-receivers", 1, 1, DRM_TT_MAX_GRID - 1 },
	[LAYERS] = { "--num-layers", 1, 1, 1 << 16 },
};

struct job {
	uint32_t value[NUM_NUMBERS];
	int sub_devices;
	int check;
	const char *out;

	enum tt_format format;		/* of the weights */
	uint32_t share_size;		/* bytes of a block for one receiver */
	struct layer_args args;
	struct matrices activations;	/* a plane for each receiver */
	struct matrices weights;	/* a plane for each layer */
	struct matrices results;	/* likewise */

	struct card card;
	struct tt_queue *sender_queue;
	struct tt_remote_cb_config ring;
	struct tt_remote_cb *remote;
	struct tt_buffer *result_tiles;
	struct tt_launch sender;
	struct tt_launch receivers;
};

static void parse_options(int argc, char **argv, struct job *job)
{
	struct option known[NUM_NUMBERS + 5] = {
		[NUM_NUMBERS] = { "use-sub-devices", no_argument, &job->sub_devices, 1 },
		{ "check", no_argument, &job->check, 1 },
		{ "out", required_argument, NULL, 'o' },
		{ "help", no_argument, NULL, 'h' },
	};
	int option, i;

	for (i = 0; i < NUM_NUMBERS; i++) {
		known[i] = (struct option){ numbers[i].option + 2, required_argument, NULL, '#' };
		job->value[i] = numbers[i].preset;
	}
	while ((option = getopt_long(argc, argv, "h", known, &i)) != -1) {
		if (option == '#')
			job->value[i] = parse_number(numbers[i].option, optarg, numbers[i].min,
						     numbers[i].max);
		else if (option == 'o')
			job->out = optarg;
		else if (option)
			exit_with_usage(usage, option == 'h');
	}
	if (optind < argc)
		errx(EXIT_USAGE, "\"%s\" is not an option; see --help", argv[optind]);
}

static uint32_t divide_exactly(const struct job *job, enum number number, uint32_t by,
			       const char *why)
{
	if (job->value[number] % by)
		errx(EXIT_USAGE, "%s is %u, but must be a multiple of %u, %s",
		     numbers[number].option, job->value[number], by, why);
	return job->value[number] / by;
}

static void work_out_sizes(struct job *job)
{
	const uint32_t *value = job->value;
	struct layer_args *args = &job->args;
	uint64_t share_size, ring_size;

	args->layers = value[LAYERS];
	args->blocks = value[BLOCKS];
	args->receivers = value[RECEIVERS];
	args->rows = divide_exactly(job, M, TT_TILE_SIDE, "a tile's side");
	args->block_depth = divide_exactly(job, K, TT_TILE_SIDE * value[BLOCKS],
					   "for whole tiles in each block");
	args->columns = divide_exactly(job, N, TT_TILE_SIDE * value[RECEIVERS],
				       "for whole tiles on each receiver");
	divide_exactly(job, PADDING, COUNT_UNIT, "the unit of the ring's counts");
	if (value[RING_BLOCKS] < value[BLOCKS])
		errx(EXIT_USAGE, "--cb-num-blocks is %u, but must be at least --num-blocks, %u",
		     value[RING_BLOCKS], value[BLOCKS]);

	job->format = value[DATA_TYPE] ? TT_FORMAT_BF16 : TT_FORMAT_BFP8;
	share_size = (uint64_t)args->block_depth * args->columns * tt_tile_size(job->format);
	ring_size = share_size * value[RING_BLOCKS] + value[PADDING];
	if (ring_size > UINT32_MAX)
		errx(EXIT_USAGE, "a ring of %" PRIu64 " bytes cannot fit in L1", ring_size);
	job->share_size = share_size;
	job->ring = (struct tt_remote_cb_config){
		.sender = tt_tiles(0, 0, 1, 1),
		.receivers = tt_tiles(1, 0, value[RECEIVERS], 1),
		.size = ring_size,
	};
}

/* One page of @tiles in bf16 on each receiver. */
static struct tt_buffer_config resident(const struct job *job, uint32_t tiles)
{
	return (struct tt_buffer_config){
		.memory = DRM_TT_MEMORY_L1,
		.page_size = tiles * tt_tile_size(TT_FORMAT_BF16),
		.tiles = job->ring.receivers,
	};
}

static struct tt_launch create_launch(const struct job *job, struct tt_program_config config,
				      struct drm_tt_tiles tiles)
{
	const struct tt_args args = { &job->args.layers, NULL, sizeof(job->args) / 4, 0 };
	struct tt_launch launch = { .tiles = tiles, .brisc = args, .ncrisc = args };

	if (config.compute.data)
		launch.compute = args;
	config.flags = job->check ? TT_PROGRAM_CHECK : 0;
	check(tt_program_create(job->card.dev, &config, &launch.program));
	return launch;
}

static void set_up_receivers(struct job *job)
{
	const struct layer_args *args = &job->args;
	uint32_t in_tiles = args->rows * args->blocks * args->block_depth;
	uint32_t out_tiles = args->rows * args->columns;
	struct tt_buffer_config in = resident(job, in_tiles), out = resident(job, out_tiles);
	struct tt_cb cbs[] = {
		{ .index = CB_ACTIVATIONS, .format = TT_FORMAT_BF16, .num_pages = in_tiles },
		{ .index = CB_OUT, .format = TT_FORMAT_BF16, .num_pages = out_tiles },
		{ .index = CB_TOKENS, .num_pages = args->blocks, .page_size = COUNT_UNIT },
		tt_remote_cb_ring(job->remote, CB_WEIGHTS, job->format),
		tt_remote_cb_endpoint(job->remote, CB_REMOTE),
	};

	cbs[1].buffer = card_create(&job->card, TT_FORMAT_BF16, (size_t)out_tiles * args->receivers,
				    &out);
	job->activations = random_matrices(args->receivers, job->value[M], job->value[K], 1, 1);
	cbs[0].buffer = card_upload(&job->card, TT_FORMAT_BF16, job->activations, &in);
	job->results = (struct matrices){ NULL, args->layers, job->value[M], job->value[N] };
	job->result_tiles = card_create(&job->card, TT_FORMAT_BF16,
					count_values(job->results) / TT_TILE_VALUES, NULL);
	job->results.values = new_values(count_values(job->results));
	tt_buffer_accessor(job->result_tiles, job->args.results);

	job->receivers = create_launch(job, (struct tt_program_config){
		.name = "remote-cb-matmul receivers",
		.brisc = collect,
		.ncrisc = receive,
		.compute = job->format == TT_FORMAT_BF16 ? compute_bf16 : compute_bfp8,
		.cbs = cbs,
		.num_cbs = ARRAY_SIZE(cbs),
	}, job->ring.receivers);
}

static void set_up_sender(struct job *job)
{
	const struct tt_buffer_config bank_0 = { .num_banks = 1 };
	struct layer_args *args = &job->args;
	uint32_t block = args->block_depth * args->columns * args->receivers;
	const struct tt_cb cbs[] = {
		{ .index = CB_STAGE, .format = job->format, .num_pages = STAGED_BLOCKS * block },
		tt_remote_cb_endpoint(job->remote, CB_REMOTE),
	};

	job->sender = create_launch(job, (struct tt_program_config){
		.name = "remote-cb-matmul sender",
		.brisc = fetch,
		.ncrisc = send,
		.cbs = cbs,
		.num_cbs = ARRAY_SIZE(cbs),
	}, job->ring.sender);
	job->weights = random_matrices(args->layers, job->value[K], job->value[N], 1, 2);
	args->weights = tt_buffer_info(card_upload(&job->card, job->format, job->weights,
						   &bank_0))->address;
}

static uint64_t launch_once(struct job *job)
{
	struct card *card = &job->card;
	uint64_t cycles;

	tt_batch_clear(card->batch);
	if (job->sub_devices) {
		tt_batch_launch(card->batch, &job->sender);
		check(tt_submit(job->sender_queue, card->batch, NULL));
	}
	card_begin(card);
	tt_batch_fill(card->batch, job->result_tiles, 0, 0, tt_buffer_info(job->result_tiles)->size,
		      0);
	if (!job->sub_devices) {
		job->sender.flags = DRM_TT_OP_GROUP;
		tt_batch_launch(card->batch, &job->sender);
	}
	tt_batch_launch(card->batch, &job->receivers);
	cycles = card_finish(card);
	if (job->sub_devices)
		check(tt_wait(job->sender_queue, 0, TT_FOREVER));
	card_download(card, TT_FORMAT_BF16, job->result_tiles, job->results);
	return cycles;
}

/* Return the lowest correlation of any layer. */
static double verify_layers(const struct job *job)
{
	size_t m = job->value[M], k = job->value[K], n = job->value[N];
	size_t columns = n / job->args.receivers, parts = job->args.layers * job->args.receivers;
	/* LoFi multiplies 5 bits of a weight by 7 of an activation. HiFi2 takes all the weight. */
	double tolerance = job->format == TT_FORMAT_BF16 ? 0.01 : 0.04, lowest = 1;

	for (size_t layer = 0; layer < job->args.layers; layer++) {
		struct agreement sums = { 0 };

		for (size_t r = 0; r < job->args.receivers; r++) {
			struct matrices a = { job->activations.values + r * m * k, 1, m, k };
			struct matrices b = { job->weights.values + layer * k * n + r * columns, 1,
					      k, columns };
			const float *c = job->results.values + layer * m * n + r * columns;

			compare_product(&sums, a, b, c, n, tolerance,
					MAX_CHECKED_TERMS / parts + 1);
		}
		if (!product_agrees(&sums, MIN_CORRELATION))
			errx(EXIT_FAILED, "layer %zu is wrong", layer);
		lowest = MIN(lowest, correlation(&sums));
	}
	return lowest;
}

/* Each block costs its size, and each lap the ring's unused tail too. Return the count. */
static uint32_t verify_counts(const struct job *job, uint32_t launches)
{
	uint64_t blocks = (uint64_t)launches * job->args.layers * job->args.blocks;
	uint32_t pages = job->ring.size / job->share_size;
	uint32_t position = blocks % pages * job->share_size;
	uint32_t count = (blocks / pages * job->ring.size + position) / COUNT_UNIT;

	for (uint32_t r = 0; r < job->args.receivers; r++) {
		struct tt_remote_cb_end ends[2];

		check(tt_remote_cb_read(job->card.queue, job->remote, r, &ends[0], &ends[1]));
		for (int i = 0; i < 2; i++)
			if (ends[i].sent != count || ends[i].acked != count ||
			    ends[i].position != position)
				errx(EXIT_FAILED,
				     "%s %u: sent %u, acked %u, position %u; expected %u, %u and %u",
				     i ? "receiver" : "the sender, for receiver", r, ends[i].sent,
				     ends[i].acked, ends[i].position, count, count, position);
	}
	return count;
}

int main(int argc, char **argv)
{
	struct job job = { 0 };

	parse_options(argc, argv, &job);
	work_out_sizes(&job);
	job.card = card_open(NULL, 0);
	if (job.sub_devices)
		check(tt_queue_create(job.card.dev, NULL, &job.sender_queue));
	check(tt_remote_cb_create(job.card.queue, &job.ring, &job.remote));
	set_up_receivers(&job);
	set_up_sender(&job);

	for (uint32_t test = 1; test <= job.value[TESTS]; test++) {
		uint64_t cycles = launch_once(&job);
		double lowest;

		example_save(job.out, job.results.values,
			     count_values(job.results) * sizeof(float));
		lowest = verify_layers(&job);
		printf("launch %u: %" PRIu64 " cycles, lowest PCC %.6f, sent = acked = %u\n", test,
		       cycles, lowest, verify_counts(&job, test));
	}
	tt_close(job.card.dev);
	puts("passed");
	return 0;
}

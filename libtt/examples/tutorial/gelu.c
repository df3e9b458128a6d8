// SPDX-License-Identifier: MIT
#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <tt/tt.h>

enum { TILES = 32, WORKERS = 4, VALUES = TILES * TT_TILE_VALUES };

static void check(int ret)
{
	struct tt_report *report;

	if (!ret)
		return;
	warnx("%s", tt_error());
	if (!tt_report_last(&report))
		tt_report_write(report, TT_REPORT_TEXT, stderr);
	exit(1);
}

int main(void)
{
	const struct tt_cb cbs[] = {
		{ .index = 0, .format = TT_FORMAT_BF16, .num_pages = 2 },
		{ .index = 16, .format = TT_FORMAT_BF16, .num_pages = 2 },
	};
	const struct tt_program_config program = {
		.name = "gelu",
		.ncrisc.path = "reader.elf",
		.compute.path = "compute.elf",
		.brisc.path = "writer.elf",
		.cbs = cbs,
		.num_cbs = 2,
	};
	static uint16_t x[VALUES], y[VALUES];
	const struct tt_buffer_config in_dram = {
		.size = sizeof(x),
		.page_size = tt_tile_size(TT_FORMAT_BF16),
	};
	uint32_t x_args[2 + DRM_TT_ACCESSOR_WORDS] = { TILES, WORKERS };
	uint32_t y_args[2 + DRM_TT_ACCESSOR_WORDS] = { TILES, WORKERS };
	struct tt_launch launch = {
		.tiles = tt_tiles(0, 0, WORKERS, 1),
		.ncrisc = { .common = x_args, .num_common = 2 + DRM_TT_ACCESSOR_WORDS },
		.compute = { .common = x_args, .num_common = 2 },
		.brisc = { .common = y_args, .num_common = 2 + DRM_TT_ACCESSOR_WORDS },
	};
	struct tt_buffer *x_buffer, *y_buffer;
	struct tt_queue *queue;
	struct tt_device *dev;
	int wrong = 0;

	for (int i = 0; i < VALUES; i++)
		x[i] = tt_float_to_bf16(8.0f * i / VALUES - 4);

	check(tt_open(NULL, 0, &dev));
	check(tt_queue_create(dev, NULL, &queue));
	check(tt_program_create(dev, &program, &launch.program));
	check(tt_buffer_create(dev, &in_dram, &x_buffer));
	check(tt_buffer_create(dev, &in_dram, &y_buffer));
	tt_buffer_accessor(x_buffer, &x_args[2]);
	tt_buffer_accessor(y_buffer, &y_args[2]);

	check(tt_write(queue, x_buffer, 0, x, sizeof(x)));
	check(tt_run(queue, &launch));
	check(tt_read(queue, y_buffer, 0, y, sizeof(y)));
	tt_close(dev);

	for (int i = 0; i < VALUES; i++) {
		double value = tt_bf16_to_float(x[i]), want = value * erfc(-value / sqrt(2)) / 2;

		wrong += !(fabs(tt_bf16_to_float(y[i]) - want) <= fabs(want) / 100);
	}
	printf("gelu: %s\n", wrong ? "FAILED" : "every value is within 1% of the host's");
	return wrong != 0;
}

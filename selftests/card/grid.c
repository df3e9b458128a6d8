// SPDX-License-Identifier: GPL-2.0
/* Which tile is where, and the coordinate translation that ARC firmware sets up from the fuses. */
#include "card.h"

/* Coordinates as the hardware packs them. */
#define COORDINATES(x, y) ((x) | (y) << 6)

#define NO_NUMBER 0xff

static struct node nodes[GRID_MAX][GRID_MAX];
static struct node *translation[NOCS][COORDINATES(0, 64)];

/* By raw NoC 0 coordinates. */
struct node *grid_node(unsigned int x, unsigned int y)
{
	return &nodes[y][x];
}

static void name_node(struct node *node, unsigned int x, unsigned int y)
{
	node->translated = (struct place){ x, y };
	for (unsigned int noc = 0; noc < NOCS; noc++)
		translation[noc][COORDINATES(x, y)] = node;
}

/* Gives the lowest of @numbers to @lines, in order, and returns those that are left. */
static uint32_t number_lines(uint8_t *number_of, uint32_t lines, uint32_t numbers)
{
	for (; lines; lines &= lines - 1, numbers &= numbers - 1)
		number_of[__builtin_ctz(lines)] = __builtin_ctz(numbers);
	return numbers;
}

/* The raw positions of the Tensix lines that work. */
static uint32_t working_lines(enum axis axis)
{
	const struct grid_facts *grid = &card.chip.grid;
	uint32_t lines = grid->tensix[axis].raw;

	for (uint32_t left = card.fuses; left && axis == grid->fuse_axis; left &= left - 1)
		lines &= ~BIT(grid->line_of_fuse[__builtin_ctz(left)]);
	return lines;
}

static void number_axis(enum axis axis, uint8_t *number_of)
{
	const struct grid_facts *grid = &card.chip.grid;
	uint32_t working = working_lines(axis), left;

	memset(number_of, NO_NUMBER, GRID_MAX);
	number_lines(number_of, grid->other[axis].raw, grid->other[axis].numbers);
	left = number_lines(number_of, working, grid->tensix[axis].numbers);
	number_lines(number_of, grid->tensix[axis].raw & ~working, left);
}

/* @numbers are those of the node's column and row. */
static void place_node(unsigned int x, unsigned int y, struct place numbers)
{
	const struct chip *chip = &card.chip;
	const struct grid_facts *grid = &chip->grid;
	struct node *node = grid_node(x, y);
	bool raw_row = y < grid->raw_rows;

	*node = (struct node){
		.raw = { { x, y }, { chip->width - 1 - x, chip->height - 1 - y } },
		.translated = { x, y },
	};
	if (working_lines(ALONG_X) & BIT(x) && working_lines(ALONG_Y) & BIT(y))
		node->kind = NODE_TENSIX;
	else if (grid->tensix[ALONG_X].raw & BIT(x) && grid->tensix[ALONG_Y].raw & BIT(y))
		node->kind = NODE_FUSED;
	if (!raw_row && numbers.x != NO_NUMBER && numbers.y != NO_NUMBER)
		node->translated = numbers;

	for (unsigned int noc = 0; noc < NOCS; noc++) {
		struct place raw = node->raw[noc], alias = grid->raw_passes ? raw : numbers;
		uint8_t xs[] = { raw_row ? raw.x : numbers.x, raw_row ? raw.x : alias.x };
		uint8_t ys[] = { numbers.y, alias.y };

		for (unsigned int i = 0; i < 4; i++)
			if (xs[i / 2] != NO_NUMBER && ys[i % 2] != NO_NUMBER)
				translation[noc][COORDINATES(xs[i / 2], ys[i % 2])] = node;
	}
}

/* A fused channel's column and group of rows move to the end. */
static void place_dram(const struct dram_facts *dram)
{
	int groups = dram->channels / 2, fused = card.options.fused_dram;

	for (int channel = 0; channel < dram->channels; channel++) {
		int column = channel / groups, group = channel % groups;

		if (fused >= 0) {
			column = column == fused / groups;
			if (group == fused % groups)
				group = groups - 1;
			else if (group > fused % groups)
				group--;
		}
		for (int i = 0; i < DRAM_ENDPOINTS; i++) {
			struct place raw = dram->endpoints[channel][i];
			struct node *node = grid_node(raw.x, raw.y);

			node->kind = channel == fused ? NODE_FUSED : NODE_DRAM;
			node->channel = channel;
			node->endpoint = i;
			if (dram->translated.x)
				name_node(node, dram->translated.x + column,
					  dram->translated.y + DRAM_ENDPOINTS * group + i);
		}
	}
}

void grid_init(void)
{
	const struct grid_facts *grid = &card.chip.grid;
	uint8_t columns[GRID_MAX], rows[GRID_MAX];

	memset(translation, 0, sizeof(translation));
	number_axis(ALONG_X, columns);
	number_axis(ALONG_Y, rows);
	for (unsigned int y = 0; y < card.chip.height; y++)
		for (unsigned int x = 0; x < card.chip.width; x++)
			place_node(x, y, (struct place){ columns[x], rows[y] });
	place_dram(&card.chip.dram);
	grid_node(grid->arc.x, grid->arc.y)->kind = NODE_ARC;
	card.pcie = grid_node(grid->pcie.x, grid->pcie.y);
	card.pcie->kind = NODE_PCIE;
	if (grid->pcie_translated.x)
		name_node(card.pcie, grid->pcie_translated.x, grid->pcie_translated.y);
}

/* Returns NULL if the coordinates name nothing. */
struct node *grid_translate(unsigned int noc, uint32_t coordinates)
{
	return coordinates < ARRAY_SIZE(translation[noc]) ? translation[noc][coordinates] : NULL;
}

/* The columns or rows that take no multicast, in the NoC's own raw coordinates. */
uint32_t grid_opt_outs(unsigned int noc, enum axis axis)
{
	unsigned int size = axis == ALONG_X ? card.chip.width : card.chip.height;
	uint32_t working = working_lines(axis), mask = 0;

	for (unsigned int i = 0; i < size; i++)
		if (!(working & BIT(i)))
			mask |= BIT(noc ? size - 1 - i : i);
	return mask;
}

/* The value of an NIU's NOC_NODE_ID register. */
uint32_t grid_node_id(const struct node *node, unsigned int noc)
{
	return COORDINATES(node->raw[noc].x, node->raw[noc].y) | card.chip.width << 12 |
	       card.chip.height << 19 | !noc << 28;
}

/* Lists the working Tensix tiles from @start to @end, in the NoC's direction and wrapping. */
unsigned int grid_rectangle(unsigned int noc, const struct node *start, const struct node *end,
			    struct node **tiles)
{
	struct place first = (noc ? end : start)->raw[0], last = (noc ? start : end)->raw[0];
	unsigned int count = 0;

	for (unsigned int y = first.y;; y = (y + 1) % card.chip.height) {
		for (unsigned int x = first.x;; x = x + 1 == card.chip.width ? 0 : x + 1) {
			if (grid_node(x, y)->kind == NODE_TENSIX)
				tiles[count++] = grid_node(x, y);
			if (x == last.x)
				break;
		}
		if (y == last.y)
			return count;
	}
}

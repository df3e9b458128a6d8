// SPDX-License-Identifier: GPL-2.0
/* Which tile is where, and the coordinate translation that ARC firmware sets up from the fuses. */
#include "card.h"

/* Coordinates as the hardware packs them. */
#define COORDINATES(x, y) ((x) | (y) << 6)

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

/* The Tensix columns keep their set of numbers, but the working ones come first. */
static void place_tensix(const struct chip *chip)
{
	uint32_t columns = 0, fused = 0, working;

	for (unsigned int i = 0; i < chip->columns; i++) {
		columns |= BIT(chip->column_of_fuse[i]);
		if (card.options.fused_columns & BIT(i))
			fused |= BIT(chip->column_of_fuse[i]);
	}
	working = columns & ~fused;

	for (unsigned int x = 1; x < chip->width; x++) {
		enum node_kind kind = working ? NODE_TENSIX : NODE_FUSED;
		uint32_t *left = working ? &working : &fused;
		unsigned int raw = x;

		if (columns & BIT(x)) {
			raw = __builtin_ctz(*left);
			*left &= ~BIT(raw);
		}
		for (unsigned int y = chip->first_row; y < chip->first_row + chip->rows; y++) {
			name_node(grid_node(raw, y), x, y);
			if (columns & BIT(x))
				grid_node(raw, y)->kind = kind;
		}
	}
}

/* A fused channel's column and group of rows move to the end. */
static void place_dram(const struct chip *chip)
{
	int groups = chip->dram_channels / 2, fused = card.options.fused_dram;

	for (int channel = 0; channel < chip->dram_channels; channel++) {
		int column = channel / groups, group = channel % groups;

		if (fused >= 0) {
			column = column == fused / groups;
			if (group == fused % groups)
				group = groups - 1;
			else if (group > fused % groups)
				group--;
		}
		for (int i = 0; i < DRAM_ENDPOINTS; i++) {
			struct place raw = chip->dram[channel][i];
			struct node *node = grid_node(raw.x, raw.y);

			node->kind = channel == fused ? NODE_FUSED : NODE_DRAM;
			node->channel = channel;
			node->endpoint = i;
			name_node(node, chip->dram_translated.x + column,
				  chip->dram_translated.y + DRAM_ENDPOINTS * group + i);
		}
	}
}

void grid_init(void)
{
	const struct chip *chip = &card.chip;

	memset(translation, 0, sizeof(translation));
	for (unsigned int y = 0; y < chip->height; y++) {
		for (unsigned int x = 0; x < chip->width; x++) {
			struct node *node = grid_node(x, y);

			*node = (struct node){
				.raw = { { x, y }, { chip->width - 1 - x, chip->height - 1 - y } },
				.translated = { x, y },
			};
			/* In the rows above the Tensix tiles, x is not translated. */
			for (unsigned int noc = 0; y < chip->first_row && noc < NOCS; noc++)
				translation[noc][COORDINATES(node->raw[noc].x, y)] = node;
		}
	}
	place_tensix(chip);
	place_dram(chip);
	grid_node(chip->arc.x, chip->arc.y)->kind = NODE_ARC;
	card.pcie = grid_node(chip->pcie.x, chip->pcie.y);
	card.pcie->kind = NODE_PCIE;
	name_node(card.pcie, chip->pcie_translated.x, chip->pcie_translated.y);
}

/* Returns NULL if the coordinates name nothing. */
struct node *grid_translate(unsigned int noc, uint32_t coordinates)
{
	return coordinates < ARRAY_SIZE(translation[noc]) ? translation[noc][coordinates] : NULL;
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

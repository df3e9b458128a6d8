// SPDX-License-Identifier: GPL-2.0
/* No card lets a load pass a store as a Wormhole can, so only the code shows that none does. */
#include <stdio.h>
#include <string.h>

#include <kselftest_harness.h>

#define DISASSEMBLE \
	"find " BUILD_DIR "/obj/firmware/wormhole -name '*.elf' ! -name file.elf | " \
	"xargs riscv64-unknown-elf-objdump --disassemble --no-show-raw-insn"

struct instruction {
	char name[16];
	char value[16];
	char place[32];
};

static bool is(const struct instruction *insn, const char *name, const char *value,
	       const char *place)
{
	return !strcmp(insn->name, name) && !strcmp(insn->value, value) &&
	       !strcmp(insn->place, place);
}

static bool is_narrow(const struct instruction *insn, char kind)
{
	return insn->name[0] == kind && (insn->name[1] == 'b' || insn->name[1] == 'h');
}

TEST(wormholes_narrow_accesses_wait_for_stores)
{
	struct instruction insn, last = {}, before_last = {};
	FILE *code = popen(DISASSEMBLE, "r");
	unsigned int loads = 0, stores = 0;
	char line[256];

	ASSERT_NE(NULL, code);
	while (fgets(line, sizeof(line), code)) {
		insn = (struct instruction){};
		if (sscanf(line, " %*[0-9a-f]:\t%15s %15[^,],%31s", insn.name, insn.value,
			   insn.place) < 1)
			continue;
		if (is_narrow(&last, 's')) {
			stores++;
			last.name[0] = 'l';
			EXPECT_TRUE(is(&insn, last.name, "zero", last.place))
				TH_LOG("%s", line);
		} else if (is_narrow(&insn, 'l')) {
			loads++;
			EXPECT_TRUE(is(&before_last, "sw", "zero", "-4(sp)") &&
				    is(&last, "lw", "zero", "-4(sp)"))
				TH_LOG("%s", line);
		}
		before_last = last;
		last = insn;
	}
	EXPECT_EQ(0, pclose(code));
	EXPECT_GT(loads, 0);
	EXPECT_GT(stores, 0);
}

TEST_HARNESS_MAIN

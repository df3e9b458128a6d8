/* SPDX-License-Identifier: GPL-2.0 */
/* The fixture "card", whose tests run once on each chip. */
#ifndef CARD_TEST_BOTH_CHIPS_H
#define CARD_TEST_BOTH_CHIPS_H

#include "rig.h"
#include "kselftest_harness.h"

FIXTURE(card) {};

FIXTURE_VARIANT(card) {
	const struct rig_chip *chip;
};

FIXTURE_VARIANT_ADD(card, blackhole) { &blackhole };
FIXTURE_VARIANT_ADD(card, wormhole) { &wormhole };

FIXTURE_SETUP(card)
{
	chip = variant->chip;
}

FIXTURE_TEARDOWN(card)
{
}

#endif

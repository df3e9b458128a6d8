/* SPDX-License-Identifier: GPL-2.0 */
/* The registers, 32 bits each, of a card that does nothing but exercise the bridge. */
#ifndef TEST_CARD_H
#define TEST_CARD_H

#define TEST_CARD_VENDOR	0x1e52
#define TEST_CARD_DEVICE	0xb140

enum test_card_register {
	TEST_ADDRESS_LOW = 0x00,
	TEST_ADDRESS_HIGH = 0x04,
	TEST_DATA = 0x08,
	TEST_READ = 0x0c,	/* a write fills TEST_DATA from the address */
	TEST_WRITE = 0x10,	/* a write sends TEST_DATA to the address */
	TEST_DIE = 0x14,	/* a read ends the card's process */
};

#endif

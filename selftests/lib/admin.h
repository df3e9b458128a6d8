/* SPDX-License-Identifier: GPL-2.0 */
/* What only root can do to a card. Each call ends the test if it cannot do its job. */
#ifndef TT_TEST_ADMIN_H
#define TT_TEST_ADMIN_H

#include <sys/types.h>

#define ADMIN_DRIVER	"/sys/bus/pci/drivers/tt_accel"
#define ADMIN_OPTIONS	"/sys/module/tt_accel/parameters"

void admin_write(const char *path, const char *text);
/* That of the default card, which is not left open. */
const char *admin_pci_address(void);
void admin_unbind(const char *pci_address);
/* Returns once anyone can open the card. */
void admin_bind(const char *pci_address);
void admin_await_card(const char *pci_address);
/* A card that was bound again while its old node was open has a new number. */
unsigned int admin_card_number(const char *pci_address);
/* Have a virtual card misbehave; "none" ends that. */
void admin_inject(const char *fault);
/* Drop to an ordinary user for good. */
void admin_become(uid_t uid);

#endif

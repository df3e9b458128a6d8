// SPDX-License-Identifier: MIT
/*
 * The completer tells the driver what has happened. Records and interrupts leave by one NIU on one
 * virtual channel, so an interrupt never passes its record. The dispatcher reports an end only
 * after the results have been acknowledged.
 */
#include "link.h"

#define BUFFER		NCRISC_BUFFER

/* The sources of its writes, each where a write to the host needs it within a unit. */
struct outgoing {
	struct tt_fw_status status;
	u32 msi[NOC_WRITE_ALIGN / 4];
};

/* The dispatcher leaves this much of its tile's L1 alone. */
#define outbox		((volatile struct outgoing *)(L1_SIZE - COMPLETER_L1_SIZE))

_Static_assert(sizeof(struct outgoing) <= COMPLETER_L1_SIZE, "");

static struct link dispatcher;

/* The driver's words, as of its last call for attention. */
static u32 wake_seq[TT_MAX_QUEUES];
static u64 msi_addr;
static u32 msi_data;

static bool wake_wanted[TT_MAX_QUEUES];
static u32 num_queues;		/* that have ever been on */

/* Wait until the outbox may be changed. */
static void await_sent(void)
{
	niu_wait(BUFFER);
	while (noc_counter(BUFFER, NIU_OUTGOING(ID_COMPLETE)))
		;
}

static noinline void send(const volatile void *src, u32 size, u64 bus_addr)
{
	l1_publish((const volatile u8 *)src + size - 4);
	noc_write(BUFFER, NIU_WRITE_POSTED, (u32)src, pcie_node(BUFFER), noc_host_addr(bus_addr),
		  size);
}

static void send_status(const volatile void *part, u32 size)
{
	send(part, size, params->status_addr + ((u32)part - (u32)&outbox->status));
}

static void interrupt(void)
{
	volatile u32 *word = &outbox->msi[msi_addr % NOC_WRITE_ALIGN / 4];

	if (!msi_addr)
		return;
	*word = msi_data;
	send(word, sizeof(*word), msi_addr);
}

static bool wake_is_due(u32 queue)
{
	if (!wake_wanted[queue] || !reached(outbox->status.queues[queue].seq, wake_seq[queue]))
		return false;
	wake_wanted[queue] = false;
	return true;
}

static void attend(void)
{
	bool due = false;

	msi_addr = (u64)shared->control.msi_addr_hi << 32 | shared->control.msi_addr_lo;
	msi_data = shared->control.msi_data;
	for (u32 queue = 0; queue < num_queues; queue++) {
		u32 seq = shared->control.wake_seq[queue];

		if (seq == wake_seq[queue])
			continue;
		wake_seq[queue] = seq;
		wake_wanted[queue] = true;
		due |= wake_is_due(queue);
	}
	if (due)
		interrupt();
}

static void report(const struct message *message)
{
	u32 queue = MESSAGE_QUEUE(message->head), type = MESSAGE_TYPE(message->head);
	volatile struct tt_queue_record *record = &outbox->status.queues[queue];
	bool irq = true;

	if (type == MSG_QUEUE_STATE) {
		shared->control.state[queue] = message->word[0];
		return;
	}

	await_sent();
	switch (type) {
	case MSG_FW_STATE:
		outbox->status.state = message->word[0];
		send_status(&outbox->status.state, sizeof(outbox->status.state));
		interrupt();
		return;
	case MSG_PROGRESS:
		record->head = message->word[0];
		break;
	case MSG_FAULT:
		record->fault = message->word[0];
		break;
	case MSG_RESET:
		num_queues = max(num_queues, queue + 1);
		record->fault = TT_FAULT_NONE;
		wake_wanted[queue] = false;
		/* fallthrough */
	default:
		record->seq = (u64)message->word[1] << 32 | message->word[0];
		record->head = message->word[2] & ~END_IRQ;
		irq = wake_is_due(queue) || message->word[2] & END_IRQ;
		break;
	}
	/* Whichever word was stored last has landed when this one has. */
	record->fault = record->fault;
	send_status(record, sizeof(*record));
	if (irq)
		interrupt();
}

void __noreturn serve(void)
{
	u32 attention = 0;

	link_init(&dispatcher, LINK_COMPLETER, LINK_SERVANT, dispatcher_node(), BUFFER);
	noc_use_id(BUFFER, ID_COMPLETE);
	for (;;) {
		struct message message;
		bool received = link_receive(&dispatcher, &message);
		u32 call = shared->control.attention;

		/* The driver may have called just before the doorbell that led to this message. */
		if (call != attention) {
			attention = call;
			attend();
		}
		if (received)
			report(&message);
	}
}

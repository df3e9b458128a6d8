/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TT_DEVICE_H
#define TT_DEVICE_H

/**
 * DOC: Locking
 *
 * Locks nest in this order: owner.takeover_lock, the watcher's lock, a heap's
 * lock or dma_lock, reset_lock, job_lock. Fences are signalled behind reset_lock,
 * so it is never held around an allocation that may reclaim, a user copy or a
 * dma_resv lock.
 *
 * Waits sleep for as long as their callers like, so they cannot sit inside
 * drm_dev_enter(), which would stall the removal of every other DRM device.
 * Instead each way to the hardware checks for removal under its own lock.
 */

#include <linux/hrtimer.h>
#include <linux/idr.h>
#include <linux/pci.h>
#include <linux/rbtree.h>
#include <linux/workqueue.h>

#include <drm/drm_device.h>
#include <drm/drm_mm.h>

#include "firmware/abi/boot.h"
#include "uapi/tt_accel.h"

#include "tt_dma.h"
#include "tt_ring.h"

struct tt_client;
struct tt_device;
struct tt_queue;

/* Queues that the driver keeps for itself, after TT_CONTROL_QUEUE. */
#define TT_SYSTEM_QUEUE		1	/* clears and uploads */
#define TT_RECORDS_QUEUE	2	/* collects profiler and print records */
#define TT_FIRST_USER_QUEUE	3

#define TT_NOC_XY(x, y)		((x) | (y) << 6)

enum tt_power {
	TT_POWER_OFF,
	TT_POWER_IDLE,		/* a slow clock; the cores keep running */
	TT_POWER_BUSY,
};

/* What differs between chips. */
struct tt_chip {
	enum drm_tt_arch arch;
	const char *name;
	const char *firmware;
	bool has_msi;
	unsigned int dma_bits;
	u64 max_mapping;	/* the most host memory in one buffer or one copy */
	u32 l1_size;
	u32 dram_bank_size;
	u32 dram_align;
	u32 max_clock_mhz;
	u32 window_size;
	u32 windows_offset;	/* in BAR0, of the two that the driver uses */
	u32 regs_offset;
	u32 regs_size;
	u32 stream_pushed;	/* offsets of a circular buffer's counts in its stream */
	u32 stream_popped;

	int (*init)(struct tt_device *tdev);	/* optional: once, before any DMA */
	void (*aim_window)(struct tt_device *tdev, unsigned int window, u32 xy, u64 base);
	u32 (*read_arc)(struct tt_device *tdev, u32 addr);	/* a word of ARC's memory */
	/* Wait for the board's own firmware, and find its telemetry. */
	int (*start_board)(struct tt_device *tdev);
	int (*read_topology)(struct tt_device *tdev);
	int (*set_power)(struct tt_device *tdev, enum tt_power power);
	int (*reset_tensix)(struct tt_device *tdev);	/* optional */
	int (*reset_chip)(struct tt_device *tdev);
};

extern const struct tt_chip tt_blackhole, tt_wormhole;

/* The working parts of this card. Positions are NoC coordinates, translated if they can be. */
struct tt_topology {
	u64 board_id;
	u32 board_firmware;
	u32 fused_columns;
	u32 fused_rows;
	u32 fused_dram;
	u8 grid_width;
	u8 grid_height;
	u8 num_service;
	u8 num_dram_banks;
	u8 noc_x[TT_MAX_GRID];
	u8 noc_y[TT_MAX_GRID];
	u16 service[TT_MAX_GRID];
	u16 dram[2][TT_MAX_DRAM_BANKS];
};

struct tt_heap {
	struct mutex lock;	/* guards the rest, and code_next and cb_users for the L1 heap */
	struct drm_mm mm;
	u32 start;
	u32 end;
	u32 used;
	u32 unclean_end;	/* a user's data may be left in free memory below this */
};

enum tt_card_state {
	TT_CARD_STOPPED,	/* being reset, or suspended; jobs wait */
	TT_CARD_RUNNING,
	TT_CARD_WEDGED,
	TT_CARD_GONE,
};

#define TT_TELEMETRY_TAGS	80

struct tt_device {
	struct drm_device drm;
	struct pci_dev *pdev;
	const struct tt_chip *chip;
	struct tt_topology topology;

	struct {
		void __iomem *regs;
		void __iomem *windows;
		void __iomem *iatu;	/* if the way to the host leads through it */
		u32 xy;			/* where the roaming window points */
		u64 base;
	} noc;

	struct {
		u32 xy;
		u32 queue;
		u32 entries;
		u32 telemetry[TT_TELEMETRY_TAGS];	/* address of each value, or 0 */
	} arc;

	struct {
		struct tt_fw_header header;
		struct tt_dma_buffer file;
		struct tt_dma_buffer params;
		struct tt_fw_status *status;
		dma_addr_t status_addr;
		void __iomem *control;	/* struct tt_fw_control */
		u32 attention;		/* under job_lock */
	} fw;

	/* Guards noc, arc, the control ring and the power state, and serializes recovery. */
	struct mutex reset_lock;
	struct tt_ring control_ring;
	u64 control_seq;
	bool control_failed;
	wait_queue_head_t control_done;
	enum tt_power power;
	struct delayed_work watchdog;

	/* Guards what follows, to stats, and each queue's jobs and waiters. */
	spinlock_t job_lock;
	enum tt_card_state state;		/* written under reset_lock too */
	struct tt_queue *queues[TT_MAX_QUEUES];	/* likewise */
	u64 slot_seq[TT_MAX_QUEUES];		/* where the slot's last queue left off */
	DECLARE_BITMAP(busy, TT_MAX_QUEUES);	/* queues that have unfinished jobs */
	bool watching;				/* the watchdog will run within a tick */
	struct list_head done_jobs;		/* for cleanup to free */
	struct list_head clients;		/* closed ones too, until they are freed */
	struct {
		u64 jobs;
		u64 hangs;
		u64 resets;
		u64 interrupts;
		int last_error;
		struct pid *last_error_pid;
		ktime_t last_error_time;
	} stats;

	struct {
		int number;			/* 0 without MSI */
		u64 msi_addr;			/* as last told to the firmware */
		u32 msi_data;
		struct hrtimer poll;		/* stands in for MSI */
		u32 poll_ns;			/* under job_lock */
	} irq;

	struct work_struct cleanup;
	struct work_struct notify;		/* tells userspace of hangs and resets */
	struct ida slots;

	gfp_t dma_zone;				/* __GFP_DMA32 if some RAM is out of reach */
	struct mutex dma_lock;			/* guards the next three */
	struct list_head dma_maps;
	unsigned long dma_reusable;		/* when unmapped addresses are free again */
	bool dma_gone;

	struct tt_heap dram;
	struct tt_heap sysmem;			/* DRAM that users are never given */
	struct tt_heap l1;
	struct rb_root cb_users;		/* programs, by the end of their circular buffers */
	u32 code_next;
	atomic_t next_program_id;
	struct tt_records *records;
	struct tt_watcher *watcher;

	struct {
		struct mutex takeover_lock;	/* guards uid, and taking a hold or a claim */
		kuid_t uid;			/* invalid until the first user */
		struct tt_client *claimant;
		unsigned int unconfined;	/* DRM_TT_UNCONFINED_* */
		atomic_t holds;
		wait_queue_head_t released;
	} owner;
};

static inline struct tt_device *to_tt_device(struct drm_device *drm)
{
	return container_of(drm, struct tt_device, drm);
}

/* Module options and workqueues, in tt_drv.c. */
extern unsigned int tt_timeout_ms;
extern unsigned int tt_boot_timeout_ms;
extern bool tt_allow_untranslated;
extern bool tt_use_msi;
extern bool tt_split_dispatch;
extern struct workqueue_struct *tt_watchdog_wq;
extern struct workqueue_struct *tt_cleanup_wq;

#endif

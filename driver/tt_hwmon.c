// SPDX-License-Identifier: GPL-2.0
/* The board's sensors. */

#include <linux/hwmon.h>
#include <linux/units.h>

#include "tt_arc.h"
#include "tt_device.h"
#include "tt_hwmon.h"
#include "tt_reset.h"

struct tt_sensor {
	enum hwmon_sensor_types type;
	u32 attr;
	enum tt_telemetry_tag tag;
	u32 scale;		/* to hwmon's unit... */
	u32 fraction_bits;	/* ...from fixed point */
};

static const struct tt_sensor tt_sensors[] = {
	{ hwmon_temp, hwmon_temp_input, TT_TAG_DIE_TEMPERATURE, MILLI, 16 },
	{ hwmon_temp, hwmon_temp_max, TT_TAG_THROTTLE_TEMPERATURE, MILLI },
	{ hwmon_in, hwmon_in_input, TT_TAG_CORE_MV, 1 },
	{ hwmon_curr, hwmon_curr_input, TT_TAG_CURRENT_A, MILLI },
	{ hwmon_power, hwmon_power_input, TT_TAG_POWER_W, MICRO },
	{ hwmon_power, hwmon_power_max, TT_TAG_POWER_LIMIT_W, MICRO },
	{ hwmon_fan, hwmon_fan_input, TT_TAG_FAN_RPM, 1 },
};

/* The core asks only about what tt_hwmon_channels lists, all of which is in the table. */
static const struct tt_sensor *tt_sensor_find(enum hwmon_sensor_types type, u32 attr)
{
	const struct tt_sensor *sensor = tt_sensors;

	while (sensor->type != type || sensor->attr != attr)
		sensor++;
	return sensor;
}

static umode_t tt_hwmon_visible(const void *data, enum hwmon_sensor_types type, u32 attr,
				int channel)
{
	const struct tt_device *tdev = data;

	return READ_ONCE(tdev->arc.telemetry[tt_sensor_find(type, attr)->tag]) ? 0444 : 0;
}

static int tt_hwmon_read(struct device *dev, enum hwmon_sensor_types type, u32 attr, int channel,
			 long *value)
{
	const struct tt_sensor *sensor = tt_sensor_find(type, attr);
	struct tt_device *tdev = dev_get_drvdata(dev);
	int err = tt_card_lock(tdev);
	u32 raw;

	if (err)
		return err;

	raw = tt_arc_telemetry(tdev, sensor->tag, U32_MAX);
	mutex_unlock(&tdev->reset_lock);
	if (raw == U32_MAX)
		return -ENODATA;

	*value = (s64)(s32)raw * sensor->scale >> sensor->fraction_bits;
	return 0;
}

static const struct hwmon_channel_info * const tt_hwmon_channels[] = {
	HWMON_CHANNEL_INFO(temp, HWMON_T_INPUT | HWMON_T_MAX),
	HWMON_CHANNEL_INFO(in, HWMON_I_INPUT),
	HWMON_CHANNEL_INFO(curr, HWMON_C_INPUT),
	HWMON_CHANNEL_INFO(power, HWMON_P_INPUT | HWMON_P_MAX),
	HWMON_CHANNEL_INFO(fan, HWMON_F_INPUT),
	NULL,
};

static const struct hwmon_ops tt_hwmon_ops = {
	.is_visible = tt_hwmon_visible,
	.read = tt_hwmon_read,
};

static const struct hwmon_chip_info tt_hwmon_chip = {
	.ops = &tt_hwmon_ops,
	.info = tt_hwmon_channels,
};

int tt_hwmon_init(struct tt_device *tdev)
{
	if (!IS_REACHABLE(CONFIG_HWMON))
		return 0;

	return PTR_ERR_OR_ZERO(devm_hwmon_device_register_with_info(tdev->drm.dev, KBUILD_MODNAME,
								    tdev, &tt_hwmon_chip, NULL));
}

// SPDX-License-Identifier: MIT
/* Inputs to try, and batch norm in double precision to judge the card's by. */
#include <err.h>
#include <float.h>
#include <math.h>

#include "batchnorm.h"

/* Past this many values, only every SAMPLE_STEP-th is compared. It is prime, to visit all lanes. */
#define SAMPLE_ABOVE	(1 << 23)
#define SAMPLE_STEP	61

/*
 * An output may be off by a tolerance times |y - bias| + |bias|. A statistic that was summed in
 * fp32 may also be off by SUM_TOLERANCE times the size of the values summed.
 */
#define BF16_TOLERANCE	0.01
#define FP32_TOLERANCE	0.000002
#define SUM_TOLERANCE	0.0001

float *batchnorm_random_x(const struct batchnorm *bn)
{
	return random_values(count_values(batchnorm_planes(bn, NULL)), 5, 10, 1);
}

float *batchnorm_random_parameter(const struct batchnorm *bn, enum parameter parameter)
{
	return random_values(bn->channels, 4, parameter == VAR ? 20 : 10, 2 + parameter);
}

static size_t plane_size(const struct batchnorm *bn)
{
	return (size_t)bn->height * bn->width;
}

static size_t plane_start(const struct batchnorm *bn, uint32_t n, uint32_t channel)
{
	return ((size_t)n * bn->channels + channel) * plane_size(bn);
}

/* The mean over a channel of x - @centre, or of its square. */
static double moment(const struct batchnorm *bn, uint32_t channel, double centre, bool squared)
{
	size_t size = plane_size(bn);
	double sum = 0;

	for (uint32_t n = 0; n < bn->batch_size; n++) {
		const float *x = bn->x + plane_start(bn, n, channel);

		for (size_t i = 0; i < size; i++)
			sum += squared ? (x[i] - centre) * (x[i] - centre) : x[i] - centre;
	}
	return sum / bn->batch_size / size;
}

/* The card flushes denormals, and may turn a NaN into an infinity. */
static bool agrees(float got, double want, double limit)
{
	if (fabs(got - want) <= limit + FLT_MIN)
		return true;
	return !isfinite(got) && !(fabs(want) + limit <= FLT_MAX);
}

static double tolerance(const struct batchnorm *bn)
{
	return bn->format == TT_FORMAT_BF16 ? BF16_TOLERANCE : FP32_TOLERANCE;
}

static bool verify_running(const struct batchnorm *bn, uint32_t channel, enum parameter p,
			   double batch, double size)
{
	double kept, want;

	if (!bn->running[p])
		return true;
	kept = (1 - (double)bn->momentum) * bn->parameters[p][channel];
	want = kept + bn->momentum * batch;
	if (agrees(bn->running[p][channel], want, tolerance(bn) * (fabs(kept) + fabs(want)) +
						  SUM_TOLERANCE * bn->momentum * size))
		return true;
	warnx("the running %s of channel %u is %.9g, not %.9g", p == MEAN ? "mean" : "variance",
	      channel, bn->running[p][channel], want);
	return false;
}

static double parameter_or(const struct batchnorm *bn, enum parameter p, uint32_t channel,
			   double absent)
{
	return bn->parameters[p] ? bn->parameters[p][channel] : absent;
}

static bool verify_channel(const struct batchnorm *bn, uint32_t channel, size_t step,
			   size_t *compared)
{
	double mean = parameter_or(bn, MEAN, channel, 0), var = parameter_or(bn, VAR, channel, 0);
	double bias = parameter_or(bn, BIAS, channel, 0), relative = tolerance(bn);
	double absolute = relative * fabs(bias), mean_error = 0, gain;

	if (bn->training) {
		double m = (double)bn->batch_size * plane_size(bn), unbiased;

		mean = moment(bn, channel, 0, false);
		var = moment(bn, channel, mean, true);
		unbiased = m > 1 ? var * m / (m - 1) : var;
		mean_error = SUM_TOLERANCE * (fabs(mean) + sqrt(var));
		relative += SUM_TOLERANCE;
		if (!verify_running(bn, channel, MEAN, mean, fabs(mean) + sqrt(var)) ||
		    !verify_running(bn, channel, VAR, unbiased, unbiased + mean_error * fabs(mean)))
			return false;
	}
	gain = parameter_or(bn, WEIGHT, channel, 1) / sqrt(var + bn->eps);
	absolute += mean_error * fabs(gain);

	for (uint32_t n = 0; n < bn->batch_size; n++) {
		size_t start = plane_start(bn, n, channel), end = start + plane_size(bn);

		for (size_t i = start; i < end; i += step, ++*compared) {
			double scaled = (bn->x[i] - mean) * gain;

			if (agrees(bn->y[i], scaled + bias, relative * fabs(scaled) + absolute))
				continue;
			warnx("y[%u][%u][%zu][%zu] is %.9g, not %.9g", n, channel,
			      (i - start) / bn->width, (i - start) % bn->width, bn->y[i],
			      scaled + bias);
			return false;
		}
	}
	return true;
}

bool batchnorm_verify(const struct batchnorm *bn, size_t *compared)
{
	size_t values = count_values(batchnorm_planes(bn, NULL));

	*compared = 0;
	for (uint32_t channel = 0; values && channel < bn->channels; channel++)
		if (!verify_channel(bn, channel, values > SAMPLE_ABOVE ? SAMPLE_STEP : 1, compared))
			return false;
	return true;
}

// SPDX-License-Identifier: MIT
/*
 * The compile cache. An entry is named by a hash of the options and the tools. It holds the path
 * and hash of each file that the compiler read, and is used only while they all still match:
 *
 *	{ PATH NUL HASH NUL }... NUL WARNINGS NUL KERNEL HASH NUL
 *
 * The last hash covers the rest. A cache that cannot be used is no error.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "cc.h"

#define HASH_SIZE 33

static void hash(const void *data, size_t size, uint64_t seed, char text[HASH_SIZE])
{
	XXH128_hash_t sum = XXH3_128bits_withSeed(data, size, seed);

	snprintf(text, HASH_SIZE, "%016llx%016llx", (unsigned long long)sum.high64,
		 (unsigned long long)sum.low64);
}

/* A new file can hide a header, so note which of the folders before its own have its name. */
static uint64_t namesakes(const struct job *job, const char *path)
{
	uint64_t found = 0;

	for (size_t own = 1; own < job->folders.count; own++) {
		const char *folder = job->folders.items[own];
		size_t length;

		/* The compiler drops a leading "./" from the paths that it lists. */
		folder += *folder == '.' && (!folder[1] || folder[1] == '/');
		folder += folder != job->folders.items[own] && *folder;
		length = strlen(folder);
		for (size_t i = 0; i < own && !strncmp(path, folder, length); i++) {
			char *rival = format("%s/%s", job->folders.items[i], path + length);

			found = found * 3 + !access(rival, F_OK);
			free(rival);
		}
	}
	return found;
}

static bool hash_file(const struct job *job, const char *path, char text[HASH_SIZE])
{
	struct bytes bytes;

	if (read_file(path, &bytes))
		return false;
	hash(bytes.data, bytes.size, namesakes(job, path), text);
	free(bytes.data);
	return true;
}

static bool put_program(FILE *key, const char *path)
{
	struct stat status;

	if (access(path, X_OK) || stat(path, &status))
		return false;
	fprintf(key, "%s %jd %jd.%ld\n", path, (intmax_t)status.st_size,
		(intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
	return true;
}

static void put_program_on_path(FILE *key, const char *name)
{
	char *copy = must(strdup(getenv("PATH") ?: "/bin:/usr/bin"));
	bool found = false;

	for (char *rest = copy; rest && !found;) {
		const char *folder = strsep(&rest, ":");
		char *path = format("%s/%s", *folder ? folder : ".", name);

		found = put_program(key, path);
		free(path);
	}
	free(copy);
}

char *cache_path(const struct job *job)
{
	char *folder = cache_folder("kernels"), *cwd = getcwd(NULL, 0), *path = NULL;
	char name[HASH_SIZE];
	struct bytes bytes;
	FILE *key = must(open_memstream(&bytes.data, &bytes.size));

	put_program(key, "/proc/self/exe");
	put_program_on_path(key, CROSS_GCC);
	/* It stands for the assembler and the linker too. */
	put_program_on_path(key, CROSS_OBJCOPY);
	fprintf(key, "%x %x %d %d\n%s\n%s\n%s\n%s\n%s", job->chips, job->cores, job->plain,
		job->checked, cwd ?: "", job->share, job->source, getenv("CPATH") ?: "",
		getenv("C_INCLUDE_PATH") ?: "");
	for (size_t i = 0; i < job->flags.count; i++)
		fprintf(key, "%c%s", '\0', job->flags.items[i]);
	for (size_t i = 0; i < job->folders.count; i++)
		fprintf(key, "%c-I%s", '\0', job->folders.items[i]);
	fclose(key);

	hash(bytes.data, bytes.size, 0, name);
	if (folder && cwd)
		path = format("%s%s", folder, name);
	free(bytes.data);
	free(folder);
	free(cwd);
	return path;
}

static bool parse_entry(const struct job *job, const struct bytes *entry, struct result *result)
{
	char sum[HASH_SIZE], *next = entry->data, *end;

	if (entry->size < HASH_SIZE)
		return false;
	end = entry->data + entry->size - HASH_SIZE;
	hash(entry->data, end - entry->data, 0, sum);
	if (strcmp(sum, end))
		return false;

	for (; *next; next += strlen(next) + 1 + HASH_SIZE) {
		if (!hash_file(job, next, sum) || strcmp(sum, next + strlen(next) + 1))
			return false;
		strings_add(&result->deps, next);
	}
	result->warnings = (struct bytes){ next + 1, strlen(next + 1) };
	next += result->warnings.size + 2;
	result->file.size = end - next;
	result->file.data = memcpy(must(malloc(result->file.size)), next, result->file.size);
	return true;
}

bool cache_load(const struct job *job, const char *path, struct result *result)
{
	struct bytes entry;

	if (read_file(path, &entry))
		return false;
	if (parse_entry(job, &entry, result))
		return true;
	free(entry.data);
	free(result->deps.items);
	result->deps = (struct strings){};
	return false;
}

static int64_t nanoseconds(const struct timespec *time)
{
	return time->tv_sec * 1000000000LL + time->tv_nsec;
}

/* The compiler may have read an older version of a file that was saved while it ran. */
static bool saved_since(const char *path, const struct timespec *started)
{
	struct timespec now;
	struct stat status;

	clock_gettime(CLOCK_REALTIME, &now);
	return stat(path, &status) || (nanoseconds(&status.st_mtim) >= nanoseconds(started) &&
				       nanoseconds(&status.st_mtim) <= nanoseconds(&now));
}

void cache_store(const struct job *job, const char *path, const struct result *result,
		 const struct timespec *started)
{
	char sum[HASH_SIZE] = "";
	struct bytes entry;
	FILE *file = must(open_memstream(&entry.data, &entry.size));
	bool valid = true;

	for (size_t i = 0; i < result->deps.count; i++) {
		const char *dep = result->deps.items[i];

		valid &= hash_file(job, dep, sum) && !saved_since(dep, started);
		fprintf(file, "%s%c%s%c", dep, '\0', sum, '\0');
	}
	fprintf(file, "%c%s%c", '\0', result->warnings.data, '\0');
	fwrite(result->file.data, 1, result->file.size, file);
	fclose(file);
	hash(entry.data, entry.size, 0, sum);

	file = valid ? fopen(path, "we") : NULL;
	if (file) {
		fwrite(entry.data, 1, entry.size, file);
		fwrite(sum, 1, HASH_SIZE, file);
		fclose(file);
	}
	free(entry.data);
}

// SPDX-License-Identifier: MIT
#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ttctl.h"

static const char usage[] =
	"usage: ttctl profile [-o FILE] [--json] -- COMMAND [ARGUMENT]...\n"
	"Run a program that uses libtt, profile all its launches, and show where their time went.\n"
	"\n"
	"  -o, --output FILE     also write FILE.json, a trace for ui.perfetto.dev, or FILE.csv,\n"
	"                        as tt-metal's profile_log_device.csv\n"
	"  --json                show the table as one line of JSON\n";

static const struct option options[] = {
	{ "output", required_argument, NULL, 'o' },
	{ "json", no_argument, NULL, 'j' },
	COMMON_OPTIONS,
};

static volatile sig_atomic_t child;

static enum tt_profile_format file_format(const char *path)
{
	const char *dot = strrchr(path, '.');

	if (dot && !strcasecmp(dot, ".csv"))
		return TT_PROFILE_CSV;
	if (dot && !strcasecmp(dot, ".json"))
		return TT_PROFILE_TRACE_JSON;
	errx(EXIT_USAGE, "a profile's name must end in .csv or .json, and \"%s\" does not", path);
}

void check_profile_path(const char *path)
{
	bool existed = !faccessat(AT_FDCWD, path, F_OK, AT_SYMLINK_NOFOLLOW);
	int fd;

	file_format(path);
	fd = open(path, O_WRONLY | O_CREAT | O_NONBLOCK | O_CLOEXEC, 0666);
	if (fd < 0)
		err(EXIT_USAGE, "cannot write %s", path);
	close(fd);
	if (!existed)
		unlink(path);
}

static bool save_profile(const struct tt_profile *profile, const char *path)
{
	FILE *file = fopen(path, "we");

	if (file && tt_profile_write(profile, file_format(path), file)) {
		warnx("%s: %s", path, tt_error());
		fclose(file);
		return false;
	}
	if (file && !fclose(file))
		return true;
	warn("cannot write %s", path);
	return false;
}

bool show_profile(const struct tt_profile *profile, const char *path, bool json)
{
	bool saved;

	progress("writing the profile", 0, 0);
	saved = !path || save_profile(profile, path);
	check_written(tt_profile_write(profile, json ? TT_PROFILE_TABLE_JSON : TT_PROFILE_TABLE,
				       stdout));
	progress_end();
	return saved;
}

/* The terminal signals the program itself, and what it has recorded is still wanted. */
static void pass_on(int number, siginfo_t *info, void *context)
{
	(void)context;
	if (child && info->si_code != SI_KERNEL)
		kill(child, number);
}

/* Return the exit status for how it ended. */
static int run_profiled(char **argv, const char *folder)
{
	static const int signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM };
	struct sigaction action = { .sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART };
	struct sigaction old[ARRAY_SIZE(signals)];
	int status = 0;
	pid_t pid;

	if (setenv("TT_PROFILE", "1", 1) || setenv("TT_PROFILE_DIR", folder, 1) ||
	    (device_name && setenv("TT_DEVICE", device_name, 1)))
		err(EXIT_FAILED, "setenv");
	errno = spawn_program(&pid, (const char **)argv);
	if (errno) {
		warn("cannot run %s", argv[0]);
		return EXIT_USAGE;
	}

	child = pid;
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		sigaction(signals[i], &action, &old[i]);
	waitpid(pid, &status, 0);
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		sigaction(signals[i], &old[i], NULL);

	if (WIFSIGNALED(status))
		warnx("%s was ended by a signal (%s), so its last records may be missing", argv[0],
		      strsignal(WTERMSIG(status)));
	else if (status)
		warnx("%s ended with status %d", argv[0], WEXITSTATUS(status));
	return status ? EXIT_FAILED : 0;
}

/* Load the folder's files in the order made, remove them and it, and return whether all loaded. */
static bool load_folder(struct tt_profile *profile, const char *folder)
{
	struct dirent **entries = NULL;
	int count = scandir(folder, &entries, NULL, alphasort);
	bool whole = count >= 0;

	for (int i = 0; i < count; i++) {
		char *path = format("%s/%s", folder, entries[i]->d_name);

		if (entries[i]->d_name[0] != '.' && tt_profile_load(profile, path)) {
			warnx("%s", tt_error());
			whole = false;
		}
		unlink(path);
		free(path);
		free(entries[i]);
	}
	free(entries);
	rmdir(folder);
	return whole;
}

int profile_command(int argc, char **argv)
{
	static struct tt_profile *profile;
	const char *path = NULL, *temporary = getenv("TMPDIR");
	bool json = false, whole;
	int option, status;
	char *folder;

	while ((option = next_option(argc, argv, "+o:", options, usage)) != -1) {
		if (option == 'o')
			path = optarg;
		else
			json = true;
	}
	if (optind == argc)
		errx(EXIT_USAGE, "give a command to profile; try \"ttctl profile --help\"");
	if (path)
		check_profile_path(path);

	check(tt_profile_create(&profile));
	/* The program may change its folder, so the path is absolute. */
	folder = format("%s/ttctl-XXXXXX", temporary && *temporary == '/' ? temporary : "/tmp");
	if (!mkdtemp(folder))
		err(EXIT_FAILED, "cannot create %s", folder);
	status = run_profiled(argv + optind, folder);
	progress("reading the records", 0, 0);
	whole = load_folder(profile, folder);
	free(folder);

	if (status != EXIT_USAGE && (!show_profile(profile, path, json) || !whole))
		return EXIT_FAILED;
	return status;
}

// SPDX-License-Identifier: GPL-2.0
/* Runs the command, and relays its streams until it ends. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <linux/netlink.h>
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "guest.h"

/* The first three are our ends of the command's streams, by their descriptor numbers. */
enum { WATCH_STDIN, WATCH_STDOUT, WATCH_STDERR, WATCH_PORT, WATCH_CHILD, WATCH_UEVENTS, WATCHES };

static struct pollfd watches[WATCHES];

static struct {
	int fd;
	char bytes[STREAM_CHUNK];
	size_t done, size;
} input;

static void open_streams(const struct start *start, int theirs[3])
{
	int master = -1, slave = -1;

	if (start->terminal && openpty(&master, &slave, NULL, NULL, &start->window))
		fail("cannot open a terminal: %m");

	for (int i = 0; i < 3; i++) {
		int ends[2] = { master, slave };
		bool piped = i == WATCH_STDERR ? !start->terminal_stderr : !start->terminal;
		bool reversed = piped && i == WATCH_STDIN;

		if (piped && pipe(ends))
			fail("cannot make a pipe: %m");
		theirs[i] = ends[!reversed];
		watches[i].fd = ends[reversed];
		watches[i].events = i == WATCH_STDIN ? POLLOUT : POLLIN;
		fcntl(watches[i].fd, F_SETFL, O_NONBLOCK);
		/* So that the user can open /dev/stdout. */
		if (fchown(theirs[i], start->uid, start->uid))
			fail("cannot give a stream to user %u: %m", start->uid);
	}
	if (start->terminal_stderr)
		watches[WATCH_STDERR].fd = -1;
	input.fd = watches[WATCH_STDIN].fd;
	watches[WATCH_STDIN].fd = -1;
}

static __attribute__((noreturn)) void become_command(const struct request *request,
						     const int streams[3])
{
	uid_t uid = request->start.uid;
	sigset_t none;

	program_invocation_short_name = "tt-vm";
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	setsid();
	umask(request->start.umask);
	for (int i = 0; i < 3; i++)
		dup2(streams[i], i);
	closefrom(3);
	if (request->start.terminal)
		ioctl(STDIN_FILENO, TIOCSCTTY, 0);
	if (setgroups(0, NULL) || setgid(uid) || setuid(uid))
		err(1, "cannot become user %u", uid);
	execvp(request->argv[0], request->argv);
	err(errno == ENOENT ? 127 : 126, "%s", request->argv[0]);
}

static int watch_children(void)
{
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	return signalfd(-1, &signals, 0);
}

/* A card that is bound again gets a new node. */
static int watch_uevents(void)
{
	struct sockaddr_nl address = { .nl_family = AF_NETLINK, .nl_groups = 1 };
	int fd = socket(AF_NETLINK, SOCK_DGRAM, NETLINK_KOBJECT_UEVENT);

	if (fd < 0 || bind(fd, (struct sockaddr *)&address, sizeof(address)))
		fail("cannot listen for uevents: %m");
	return fd;
}

static bool relay_output(int stream)
{
	static char bytes[STREAM_CHUNK];
	ssize_t size = read(watches[stream].fd, bytes, sizeof(bytes));

	if (size > 0)
		return frame_send(port, stream == WATCH_STDOUT ? FRAME_STDOUT : FRAME_STDERR,
				  bytes, size);
	if (size == 0 || errno != EAGAIN)
		watches[stream].fd = -1;
	return false;
}

static void relay_input(void)
{
	ssize_t size = write(input.fd, input.bytes + input.done, input.size - input.done);

	if (size < 0 && errno != EAGAIN)
		watches[WATCH_STDIN].fd = -1;
	if (size < 0)
		return;
	input.done += size;
	if (input.done == input.size) {
		watches[WATCH_STDIN].fd = -1;
		frame_send(port, FRAME_WANT_STDIN, NULL, 0);
	}
}

static void take_frame(bool terminal)
{
	static struct frame frame;

	if (!frame_receive(port, &frame))
		fail("lost the host");
	if (frame.type == FRAME_RESIZE) {
		ioctl(input.fd, TIOCSWINSZ, &frame.window);
	} else if (frame.type == FRAME_REMOVE_CARD) {
		remove_card(frame.number);
	} else if (frame.size) {
		memcpy(input.bytes, frame.bytes, frame.size);
		input.done = 0;
		input.size = frame.size;
		watches[WATCH_STDIN].fd = input.fd;
	} else if (!terminal) {
		close(input.fd);
	}
}

static void discard_event(int watch)
{
	struct signalfd_siginfo event;

	if (read(watches[watch].fd, &event, sizeof(event)) < 0 && errno != ENOBUFS)
		fail("cannot read an event: %m");
}

static bool reap(pid_t command, int *status)
{
	pid_t pid;

	discard_event(WATCH_CHILD);
	do
		pid = waitpid(-1, status, WNOHANG);
	while (pid > 0 && pid != command);
	return pid == command;
}

uint32_t run_command(const struct request *request)
{
	int streams[3], status;
	pid_t command;

	watches[WATCH_PORT] = (struct pollfd){ .fd = port, .events = POLLIN };
	watches[WATCH_CHILD] = (struct pollfd){ .fd = watch_children(), .events = POLLIN };
	watches[WATCH_UEVENTS] = (struct pollfd){ .fd = watch_uevents(), .events = POLLIN };
	open_streams(&request->start, streams);

	command = fork();
	if (command < 0)
		fail("cannot fork: %m");
	if (command == 0)
		become_command(request, streams);
	for (int i = 0; i < 3; i++)
		close(streams[i]);
	frame_send(port, FRAME_WANT_STDIN, NULL, 0);

	do {
		poll(watches, WATCHES, -1);
		if (watches[WATCH_STDIN].revents)
			relay_input();
		for (int i = WATCH_STDOUT; i <= WATCH_STDERR; i++)
			if (watches[i].revents)
				relay_output(i);
		if (watches[WATCH_PORT].revents)
			take_frame(request->start.terminal);
		if (watches[WATCH_UEVENTS].revents) {
			discard_event(WATCH_UEVENTS);
			open_cards_to_all();
		}
	} while (!watches[WATCH_CHILD].revents || !reap(command, &status));

	kill(-1, SIGKILL);
	for (int i = WATCH_STDOUT; i <= WATCH_STDERR; i++)
		while (relay_output(i))
			;
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

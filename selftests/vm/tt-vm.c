// SPDX-License-Identifier: GPL-2.0
/* Starts QEMU and a process for each card, relays between user and guest, and gives the verdict. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bridge/bridge.h"

enum { WATCH_MESSAGES, WATCH_CONSOLE, WATCH_PORT, WATCH_INPUT, WATCH_SIGNALS, WATCHES };

static const int fatal_signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM };

static struct options options;
static struct pollfd watches[WATCHES];
static struct card cards[MAX_CARDS];

/* Zero once reaped. */
static pid_t qemu, card_pids[MAX_CARDS];

/* Our children's standard output and error. */
static int messages;

/* The guest's ends of its sockets and its memory. */
static struct qemu_fds qemu_fds;

static const char *deadline_message;
static const char *failure;
static int exit_status = -1;

static void fail(const char *reason)
{
	failure = failure ?: reason;
}

static void kill_child(pid_t *pid)
{
	if (*pid > 0 && kill(*pid, SIGKILL) == 0)
		waitpid(*pid, NULL, 0);
	*pid = 0;
}

/* A handler, so that it works while we are blocked on a full pipe. */
static void die(int number)
{
	kill_child(&qemu);
	for (unsigned int i = 0; i < options.cards; i++)
		kill_child(&card_pids[i]);
	terminal_restore();
	if (number == SIGALRM) {
		/* A second alarm ends us if standard error is blocked too. */
		alarm(1);
		if (!options.verbose)
			console_print();
		write_all(STDERR_FILENO, deadline_message, strlen(deadline_message));
		_exit(EXIT_FAILURE);
	}
	raise(number);
	_exit(128 + number);
}

static void watch(int index, int fd)
{
	watches[index] = (struct pollfd){ .fd = fd, .events = POLLIN };
}

static void handle_signals(void)
{
	struct sigaction fatal = { .sa_handler = die, .sa_flags = SA_RESETHAND | SA_NODEFER };
	sigset_t watched;

	for (size_t i = 0; i < ARRAY_SIZE(fatal_signals); i++)
		if (signal(fatal_signals[i], SIG_IGN) != SIG_IGN || fatal_signals[i] == SIGALRM)
			sigaction(fatal_signals[i], &fatal, NULL);
	signal(SIGPIPE, SIG_IGN);
	signal(SIGCHLD, SIG_DFL);
	/* In the background, reading the terminal then fails: the command sees no input. */
	signal(SIGTTIN, SIG_IGN);

	sigemptyset(&watched);
	sigaddset(&watched, SIGCHLD);
	sigaddset(&watched, SIGWINCH);
	/* This also unblocks what our parent had blocked, such as the deadline's signal. */
	sigprocmask(SIG_SETMASK, &watched, NULL);
	watch(WATCH_SIGNALS, signalfd(-1, &watched, SFD_CLOEXEC));

	deadline_message = text("tt-vm: the deadline of %u s has passed\n", options.deadline);
	alarm(options.deadline);
}

/* Returns our end. */
static int socket_to(int *theirs)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		err(EXIT_FAILURE, "socketpair");
	*theirs = ends[1];
	return ends[0];
}

/* The child dies with us, whatever ends us, and the terminal's signals do not reach it. */
static pid_t fork_child(void)
{
	pid_t parent = getpid(), pid = fork();
	sigset_t none;

	if (pid < 0)
		err(EXIT_FAILURE, "fork");
	if (pid)
		return pid;

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (getppid() != parent)
		_exit(EXIT_FAILURE);
	setpgid(0, 0);
	for (size_t i = 0; i < ARRAY_SIZE(fatal_signals); i++)
		signal(fatal_signals[i], SIG_DFL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
	dup2(messages, STDOUT_FILENO);
	dup2(messages, STDERR_FILENO);
	setlinebuf(stdout);
	return 0;
}

static void start_machine(void)
{
	struct card common = { .options = &options, .shared = bridge_shared_create() };

	common.memory = memfd_create("guest", MFD_CLOEXEC);
	if (common.memory < 0 || ftruncate(common.memory, options.memory))
		err(EXIT_FAILURE, "cannot make the guest's memory");
	qemu_fds.memory = common.memory;
	common.qtest = socket_to(&qemu_fds.qtest);
	watch(WATCH_MESSAGES, socket_to(&messages));
	watch(WATCH_CONSOLE, socket_to(&qemu_fds.console));
	watch(WATCH_PORT, socket_to(&qemu_fds.port));
	for (unsigned int i = 0; i < options.cards; i++) {
		cards[i] = common;
		cards[i].index = i;
		cards[i].proxy = socket_to(&qemu_fds.proxies[i]);
	}

	qemu = fork_child();
	if (!qemu)
		qemu_exec(&options, &qemu_fds);

	/* With QEMU's ends closed, everyone sees its death as the end of a stream. */
	close(qemu_fds.qtest);
	close(qemu_fds.console);
	close(qemu_fds.port);
	for (unsigned int i = 0; i < options.cards; i++)
		close(qemu_fds.proxies[i]);

	for (unsigned int i = 0; i < options.cards; i++) {
		card_pids[i] = fork_child();
		if (!card_pids[i])
			card_serve(&cards[i]);
	}
}

static void relay_messages(void)
{
	char bytes[4096];
	ssize_t size;

	while ((size = recv(watches[WATCH_MESSAGES].fd, bytes, sizeof(bytes), MSG_DONTWAIT)) > 0)
		show_message(bytes, size);
}

static void report_death(const char *who, int status)
{
	if (WIFSIGNALED(status))
		fail(text("%s died: %s", who, strsignal(WTERMSIG(status))));
	else
		fail(text("%s died with status %d", who, WEXITSTATUS(status)));
}

static void report_qemu_end(void)
{
	int status = 0;

	waitpid(qemu, &status, 0);
	qemu = 0;
	if (status)
		report_death("QEMU", status);
	fail("the guest stopped before the command had ended");
}

static void check_card(uint32_t index)
{
	int status;

	if (!card_pids[index] || waitpid(card_pids[index], &status, WNOHANG) <= 0)
		return;
	card_pids[index] = 0;
	if (status == 0)
		return;

	/* It never got as far as having a config space, and has said why. */
	if (!cards[index].shared->cards[index].config.bytes[0] && WIFEXITED(status)) {
		exit_status = WEXITSTATUS(status) == EXIT_USAGE ? EXIT_USAGE : EXIT_FAILURE;
		return;
	}
	report_death(text("card %u", index), status);
	card_pids[index] = fork_child();
	if (!card_pids[index])
		card_serve_absent(&cards[index]);
	frame_send(watches[WATCH_PORT].fd, FRAME_REMOVE_CARD, &index, sizeof(index));
}

static void take_signal(void)
{
	struct signalfd_siginfo event;

	if (!read_all(watches[WATCH_SIGNALS].fd, &event, sizeof(event)))
		return;
	if (event.ssi_signo == SIGWINCH)
		session_send_window(watches[WATCH_PORT].fd);
	for (unsigned int i = 0; i < options.cards; i++)
		check_card(i);
}

static void write_output(int fd, const struct frame *frame)
{
	if (write_all(fd, frame->bytes, frame->size))
		return;
	if (errno == EPIPE) {
		signal(SIGPIPE, SIG_DFL);
		die(SIGPIPE);
	}
	fail(text("cannot write the command's output: %m"));
	exit_status = EXIT_FAILURE;
}

static void take_frame(void)
{
	static struct frame frame;

	if (!frame_receive(watches[WATCH_PORT].fd, &frame)) {
		report_qemu_end();
		exit_status = EXIT_FAILURE;
		return;
	}
	switch (frame.type) {
	case FRAME_WANT_REQUEST:
		session_send_request(watches[WATCH_PORT].fd, &options);
		break;
	case FRAME_WANT_STDIN:
		terminal_take();
		watch(WATCH_INPUT, STDIN_FILENO);
		break;
	case FRAME_STDOUT:
		write_output(STDOUT_FILENO, &frame);
		break;
	case FRAME_STDERR:
		write_output(STDERR_FILENO, &frame);
		break;
	case FRAME_EXIT:
		exit_status = frame.number & 0xff;
		break;
	default:
		fail(text("%.*s", (int)frame.size, frame.bytes));
		exit_status = EXIT_FAILURE;
	}
}

static void relay(void)
{
	watch(WATCH_INPUT, -1);
	while (exit_status < 0) {
		poll(watches, WATCHES, -1);
		if (watches[WATCH_MESSAGES].revents)
			relay_messages();
		if (watches[WATCH_CONSOLE].revents)
			console_read(watches[WATCH_CONSOLE].fd, options.verbose);
		if (watches[WATCH_INPUT].revents) {
			session_send_input(watches[WATCH_PORT].fd);
			watch(WATCH_INPUT, -1);
		}
		if (watches[WATCH_SIGNALS].revents)
			take_signal();
		if (watches[WATCH_PORT].revents && exit_status < 0)
			take_frame();
	}
}

/* Cards end by themselves once QEMU has gone, and may have last words. */
static void stop_machine(void)
{
	char bytes[4096];
	ssize_t size;
	int status;

	kill_child(&qemu);
	terminal_restore();
	while (console_read(watches[WATCH_CONSOLE].fd, options.verbose))
		;
	close(messages);
	while ((size = read(watches[WATCH_MESSAGES].fd, bytes, sizeof(bytes))) > 0)
		show_message(bytes, size);

	for (unsigned int i = 0; i < options.cards; i++) {
		const struct card_state *state = &cards[i].shared->cards[i];

		if (card_pids[i] && waitpid(card_pids[i], &status, 0) > 0 && status &&
		    state->config.bytes[0])
			report_death(text("card %u", i), status);
		card_pids[i] = 0;
		if (state->dma_faults && !options.allow_dma_faults)
			fail(text("card %u caused %u DMA fault%s", i, state->dma_faults,
				  state->dma_faults == 1 ? "" : "s"));
	}
}

int main(int argc, char **argv)
{
	/* Our own descriptors must not take the place of a closed standard stream. */
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0)
			open("/dev/null", O_RDWR);

	options_parse(&options, argc, argv);
	handle_signals();
	start_machine();
	relay();
	stop_machine();

	if (!failure && !console_complaint(0))
		return exit_status;
	if (!options.verbose)
		console_print();
	for (size_t i = 0; console_complaint(i); i++)
		warnx("Linux complained: %s", console_complaint(i));
	if (failure)
		warnx("%s", failure);
	return EXIT_FAILURE;
}

/* support.h: what all the tools stand on. They are short-lived, so nothing is ever freed, and a failure ends the tool
 * with a message. */
#ifndef TOOLS_SUPPORT_H
#define TOOLS_SUPPORT_H

#include "emu/support/list.h"

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* text.c: memory and strings. */

/* Takes the answer of RESERVE or the like. */
void require_memory(bool is_there);
/* Zeroed. */
__attribute__((returns_nonnull)) void *allocate(size_t bytes);

__attribute__((format(printf, 1, 2), returns_nonnull)) char *format(const char *pattern, ...);

bool equal(const char *a, const char *b);
bool starts_with(const char *string, const char *prefix);
/* `prefixes` has a space between them. */
bool starts_with_any(const char *string, const char *prefixes);
bool ends_with(const char *string, const char *suffix);
char *replace_all(const char *string, const char *old, const char *replacement);

/* A growing run of bytes, followed by a zero once anything has been appended. It starts as {0}. */
struct text {
    char *bytes;
    size_t length, capacity;
};

void append_bytes(struct text *text, const char *bytes, size_t length);
void append(struct text *text, const char *string);
/* Never null. */
char *string_of(struct text *text);

/* words.c: lists of strings, such as a command and its arguments. */

/* It starts as {0}, and keeps a null after its last item. The strings are not copied. */
struct words {
    LIST(const char *);
};

/* add(&list, "a", "b") appends each argument. */
#define add(list, ...) add_array(list, (const char *const[]){__VA_ARGS__, NULL})
/* words_of("a", "b") is a new list of the arguments. */
#define words_of(...) words_of_array((const char *const[]){__VA_ARGS__, NULL})

/* `items` ends in a null. */
struct words words_of_array(const char *const *items);
void add_array(struct words *list, const char *const *items);
void add_all(struct words *list, const struct words *more);
/* Appends each of `more` after a word of its own: "-I" "a" "-I" "b". */
void add_each(struct words *list, const char *option, const struct words *more);
bool has_word(const struct words *list, const char *word);

/* Cuts `string` at each of `separators`. Quotes group and a backslash escapes, as in nvcc's lists and option files. */
struct words split(const char *string, const char *separators);
/* The word as a shell would need it. For showing only: no tool runs a shell. */
const char *shell_quoted(const char *word);
const char *command_line(const struct words *command);

/* "; did you mean 'CANDIDATE'?" for the candidate nearest to `word`, or "" if none is near. */
const char *suggestion(const char *word, const struct words *candidates);

/* message.c: what the tools say about their own command line and surroundings, on standard error. */

/* Prints "PROGRAM: error: ..." and exits with status 1, or the one that has been set. */
#define fail(...) (say("error", __VA_ARGS__), exit_failed())
#define warn_user(...) say("warning", __VA_ARGS__)
#define note(...) say("note", __VA_ARGS__)
__attribute__((format(printf, 2, 3))) void say(const char *severity, const char *pattern, ...);
_Noreturn void exit_failed(void);
void set_failure_status(int status);
/* Makes the tool fail in the end if its standard output could not be written. Call it first. */
void check_output_at_exit(void);

/* files.c: paths and whole files. */

/* Of "a/b.cu": "a", "b.cu", "b" and ".cu". */
const char *folder_of(const char *path);
const char *name_of(const char *path);
const char *stem_of(const char *path);
const char *extension_of(const char *path);
/* Links are left as they are. */
const char *absolute_path(const char *path);

/* A regular file, or a link to one. */
bool is_file(const char *path);
bool is_folder(const char *path);
bool is_same_file(const char *a, const char *b);

struct text read_file(const char *path);
void write_file(const char *path, const char *bytes, size_t length);

/* layout.c: where cushim's parts are. They are found from the running tool, so an installation can be moved. */

/* The folder that stands in for a CUDA toolkit. */
const char *toolkit_folder(void);
/* A file or folder in it, such as "libexec/cushim-lower". */
const char *toolkit_path(const char *relative);
/* A program beside the running one, such as "cushim-cc". */
const char *tool_path(const char *name);
/* A file in the public library folder, such as "libcushim.a". */
const char *library_path(const char *name);

/* scratch.c: temporary files, private to the user, that go away when the tool exits, fails or is interrupted. */

/* A path ending in `name`, alone in a new folder. */
const char *scratch_path(const char *name);

/* Makes the scratch folder inside `parent`, and leaves it there. Call this before scratch_path. */
void keep_scratch_in(const char *parent);

/* If the tool ends between these two calls, the file is removed rather than left half written. */
void begin_output(const char *path);
void finish_output(void);

/* process.c: running other programs, never through a shell. */

/* From now on, print each command on standard error. With `only`, nothing is run and everything succeeds. */
void show_commands(bool only);

/* `output` and `errors` name files for the standard streams; null leaves a stream as ours. Ends the tool if the
 * program cannot be started. */
pid_t start_process(const struct words *command, const char *output, const char *errors);
/* The exit status, or SIGNAL_STATUS plus the signal that ended it. */
enum { SIGNAL_STATUS = 128 };
int wait_for_process(pid_t process);

/* As run, but an interrupt ends the tool only when that exits. Sets the signal that ended the command, or 0. */
int run_to_end(const struct words *command, int *signal);

/* Says so if a signal ended the program. */
void report_signal(const char *program, int status);
/* A program that fails has explained itself, so the tool then just exits. */
void require_success(const char *program, int status);

int run(const struct words *command);
void run_or_exit(const struct words *command);
/* What the command prints on standard output. It runs even if commands are only shown. */
char *output_of(const struct words *command);
/* Replaces the tool by the command. */
__attribute__((noreturn)) void become(const struct words *command);

/* Makes SIGINT and the other signals that end a job go to the running children and then end the tool through exit(), so
 * that its exit handlers run. Call this before registering them. */
void defer_interrupts(void);

#endif

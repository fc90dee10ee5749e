/* What the commands of goldbar-cli share. docs/command-line.md is their contract. */
#pragma once

#include "model/base/gb-data-writer.h"
#include "model/trace/gb-trace.h"

typedef enum
{
  GB_EXIT_DONE,
  GB_EXIT_FAILED,
  GB_EXIT_USAGE,
  GB_EXIT_FOUND, /* the command finished, and found what it looks for */
} GbExitStatus;

typedef enum
{
  GB_OUTPUT_TEXT,
  GB_OUTPUT_CSV,
  GB_OUTPUT_JSON
} GbOutput;

typedef struct
{
  const char *name;
  const char *operand; /* if it says TRACE, the command has the naming and schema options */
  const char *summary;
  const char *details;
  /* @arguments start with the command's name. */
  gboolean (*run) (char **arguments, GError **error);
} GbCommand;

extern const GbCommand gb_command_info;
extern const GbCommand gb_command_check;
extern const GbCommand gb_command_report;
extern const GbCommand gb_command_tables;
extern const GbCommand gb_command_pivot;
extern const GbCommand gb_command_functions;
extern const GbCommand gb_command_source;
extern const GbCommand gb_command_diff;
extern const GbCommand gb_command_why;
extern const GbCommand gb_command_sql;
extern const GbCommand gb_command_symbols;
extern const GbCommand gb_command_dump;
extern const GbCommand gb_command_processes;
extern const GbCommand gb_command_system;
extern const GbCommand gb_command_render;
extern const GbCommand gb_command_export;
extern const GbCommand gb_command_pcapng;
extern const GbCommand gb_command_package;
extern const GbCommand gb_command_record;
extern const GbCommand gb_command_mcp;
extern const GbCommand gb_command_demo;

/* Among the flags of a GOptionEntry: whatever its value, the option only shapes the answer. It names no file,
 * reaches no network, and leaves nothing behind for the next command. Only such options become arguments of
 * the tools of `mcp`. */
#define GB_OPTION_SAFE (1 << 16)

/* Both programs call this first. */
void gb_cli_set_up (void);

/* Parses @arguments with each list of @options (NULL-terminated), and returns the one operand. --help exits.
 * With @output, the command has --format. Values are bytes, as typed; --range gives its two times on two
 * lines. */
char *gb_cli_parse (const GbCommand *command, char **arguments, const GOptionEntry *const *options,
                    GbOutput *output, GError **error);
/* The same for a command with two operands. */
char *gb_cli_parse_two (const GbCommand *command, char **arguments, const GOptionEntry *const *options,
                        GbOutput *output, char **second, GError **error);
/* The same for a command with one operand or more, or with any number if its operand is in brackets. */
char **gb_cli_parse_many (const GbCommand *command, char **arguments, const GOptionEntry *const *options,
                          GError **error);
/* The same for a command with no operand but a program after "--". Returns its words, which may be none. */
char **gb_cli_parse_with_program (const GbCommand *command, char **arguments,
                                  const GOptionEntry *const *options, GError **error);
/* The same for a command that has --each, with which it takes any number of traces, and else one. With @last,
 * one more operand follows them. */
char **gb_cli_parse_traces (const GbCommand *command, char **arguments, const GOptionEntry *const *options,
                            GbOutput *output, char **last, GError **error);
/* The GOptionEntries that @command parses. Their places for values cannot be used. */
GArray *gb_cli_list_options (const GbCommand *command);
/* For GOption, which gives an option only one value: the two times of each range become one argument. */
char **gb_cli_join_ranges (char **arguments);
/* Loads the tables, tags and regions of the trace at @path, if it is an archive that has some. */
void gb_cli_use_packaged_files (const char *path);
/* The place of the value of --format in @names (NULL-terminated), or 0 if @typed is NULL. */
gboolean gb_cli_parse_format (const char *typed, const char *const *names, guint *index, GError **error);
/* @text may be NULL, which leaves @number alone. */
gboolean gb_cli_parse_number (const char *option, const char *text, guint32 least, guint32 most,
                              guint32 *number, GError **error);

/* The value of --range. */
gboolean gb_cli_parse_range (const char *text, GbRange *range, GError **error);

/* Must print nothing until it has read all that it needs: it is run again if the store turns out damaged. */
typedef gboolean (*GbTraceFunc) (GbTrace *trace, gpointer user_data, GError **error);

gboolean gb_cli_with_trace (const char *path, GbTraceFunc func, gpointer user_data, GError **error);

/* For an answer that is remembered, and so must be the same whoever asks. The trace never stays open. */
gboolean gb_cli_with_one_of_many (const char *path, GCancellable *cancellable, GbTraceFunc func,
                                  gpointer user_data, GError **error);

/* Fails if @range lies wholly outside @trace. */
gboolean gb_cli_check_range (const GbTrace *trace, GbRange range, GError **error);
/* For a command that opens several traces at once, and counts them itself. */
void gb_cli_hide_progress (void);

/* For standard output: CSV if @output says so, else JSON. */
GbDataWriter *gb_cli_new_writer (GbOutput output);
/* An integer that may be GB_NULL. */
void gb_data_add_cell (GbDataWriter *writer, const char *name, gint64 cell);

/* Each may be called on any thread. */
typedef struct
{
  void (*note) (const char *message, gpointer user_data);
  void (*progress) (const char *message, gpointer user_data);
  gpointer user_data;
} GbCliListener;

/* For running one command after another for `mcp`; NULL ends that. Warnings and progress go to @listener,
 * traces stay open, and JSON is cut as text is, and says what it leaves out. */
void gb_cli_serve (const GbCliListener *listener);
gboolean gb_cli_is_serving (void);
void gb_cli_close_kept_traces (void);
/* If serving, adds how many items are left out of the list that has just ended; -1 for some. */
void gb_cli_add_more (GbDataWriter *writer, const char *name, gint64 count);
/* Whether anyone sees gb_cli_show_progress(). */
gboolean gb_cli_shows_progress (void);
/* In place of the last message. */
void gb_cli_show_progress (const char *format, ...) G_GNUC_PRINTF (1, 2);
void gb_cli_clear_progress (void);

/* A line on standard error, safe for a terminal. */
void gb_cli_complain (const char *message);
/* From now on, this thread's complaints are added to @messages instead; with NULL, no longer. */
void gb_cli_collect_complaints (GPtrArray *messages);
/* The exit status if the command does not fail. */
void gb_cli_set_status (GbExitStatus status);
/* Reports @error, or output that could not be written, and returns the exit status. */
GbExitStatus gb_cli_finish (const GError *error);

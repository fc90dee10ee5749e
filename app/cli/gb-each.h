/* --each: one question to each of many separate traces. docs/many-traces.md describes it. */
#pragma once

#include "app/cli/gb-question.h"
#include "model/base/gb-data-writer.h"

#define GB_N_EACH_OPTIONS 2

typedef struct
{
  gboolean is_on;
  char *n_jobs;
  GOptionEntry options[GB_N_EACH_OPTIONS + 1];
} GbEachOptions;

void gb_each_options_init (GbEachOptions *each);
void gb_each_options_clear (GbEachOptions *each);

typedef struct
{
  char *path;
  char *name;    /* the path, in UTF-8 */
  GError *error; /* if it is set, what follows is NULL */
  GVariant *answer;
  gboolean lacks_tables; /* it has none of those of the question */
  const char **facts;    /* a text for each GbTraceFact */

  /*< private >*/
  GVariant *record;
} GbEachTrace;

typedef struct
{
  const char *identity; /* all that the answer depends on, beside the trace and the common options */
  /* On any thread. It may be run again, and its complaints become notes on the trace. */
  GVariant *(*answer) (GbTrace *trace, gconstpointer data, GError **error);
  gconstpointer data;
  gboolean needs_symbols; /* traces that differ in them then get a note */
  gboolean is_quiet;      /* no notes are printed */

  const GbTable *const *tables; /* that it reads */
  guint n_tables;

  /* These may be NULL. The function is called on any thread, for each trace, and each archive that has none.
   */
  GCancellable *cancellable;
  void (*on_read) (const GbEachTrace *trace, guint n_files, gconstpointer data);
} GbEachQuestion;

/* A GbEachTrace for each trace that @operands name or hold, in the order of their names. Only those are read
 * whose answer is not remembered. */
GPtrArray *gb_each_read (char **operands, guint32 n_jobs, const GbEachQuestion *question);
/* The same for a command. It prints the notes, names the traces that failed, and sets the exit status. It
 * fails if no trace could be read. */
GPtrArray *gb_each_ask (char **operands, const GbEachOptions *options, const GbEachQuestion *question,
                        GError **error);

/* For the identity of a question about a table. */
char *gb_each_identify_question (const GbQuestion *question);
/* The fields that say which trace it is. */
void gb_each_add_facts (GbDataWriter *writer, const GbEachTrace *trace);
/* How many were read, and the array "traces" of those fields. An assistant gets only the numbers. */
void gb_each_add_traces (GbDataWriter *json, const GPtrArray *traces);
/* The last line of a text: how many were read. */
void gb_each_print_count (const GPtrArray *traces);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GbEachOptions, gb_each_options_clear)

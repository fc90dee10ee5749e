/* What to record, and when to stop. Both programs make a plan from what the user typed. */
#pragma once

#include "app/record/gb-scenario.h"

/* Any may be NULL or empty. */
typedef struct
{
  char *output;
  char *scenario;
  char *profile; /* FILE.wprp or FILE.wprp!NAME */
  char *process;
  char **command;
  char *typed_command; /* the line of Windows that it was parted from */
  char *seconds;
  char *cpu_percent;
  char *cpu_seconds;
  char *log;
  char *pattern;
  char *keep_free;
  gboolean is_ring;
} GbRecordChoices;

void gb_record_choices_clear (GbRecordChoices *choices);

/* What was not chosen is NULL or 0. */
typedef struct
{
  char *output;
  const GbScenario *scenario; /* NULL if the user's profile says what to record */
  char *profile_path;
  char *profile_name;
  char *process; /* whose heap is traced, or that perf follows if it may not record all */
  char **command;
  char *typed_command;
  gboolean is_ring;
  guint64 keep_free_bytes;

  gint64 duration_ns;
  double cpu_percent;
  gint64 cpu_duration_ns;
  char *log;
  char *pattern;
} GbRecordPlan;

/* The path of the wpr to record with; NULL if perf records here. */
char *gb_record_find_wpr (void);

/* Fails, naming the cause, unless the choices make sense for wpr if @is_for_wpr, and else for perf. */
GbRecordPlan *gb_record_plan_new (const GbRecordChoices *choices, gboolean is_for_wpr, GError **error);
void gb_record_plan_free (GbRecordPlan *plan);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GbRecordChoices, gb_record_choices_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbRecordPlan, gb_record_plan_free)

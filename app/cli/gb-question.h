/* The options that say what to compute, which several commands share. */
#pragma once

#include "model/profile/gb-plan.h"

#define GB_N_QUESTION_OPTIONS 11

typedef struct
{
  char *table;
  char *preset;
  char **profiles;
  char **keys;
  char **data;
  char **filters;
  char *range_text;
  char *callers;
  char *callees;
  gboolean inverts;
  char **folds;
  char *chart; /* it has no option here, as few commands draw */
  gboolean is_for_each;
  gboolean has_thread; /* for a wait chain, which its command then gives */
  GOptionEntry options[GB_N_QUESTION_OPTIONS + 1];

  /* Set by gb_question_settle(). */
  GbPlan *plan;
  GbRange range;
  gboolean totals_only; /* aggregates and no keys */
} GbQuestion;

void gb_question_init (GbQuestion *question);
/* Takes away the option that sets @field, for a command that has no use for it. */
void gb_question_leave_out (GbQuestion *question, gconstpointer field);
void gb_question_clear (GbQuestion *question);

/* What -d is if neither it nor a preset is given. @table may be NULL. */
const char *gb_question_get_usual_data (const GbQuestion *question, const GbTable *table);

/* Checks the options before any trace is read, and warns of what a profile has that Goldbar lacks. */
gboolean gb_question_settle (GbQuestion *question, GError **error);
GbRange gb_question_get_range (const GbQuestion *question, const GbTrace *trace);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GbQuestion, gb_question_clear)

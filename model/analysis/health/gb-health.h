/* Whether a recording is fit to analyse, and how to make a better one. All texts are translated. */
#pragma once

#include "model/analysis/health/gb-cpu-figures.h"

typedef enum
{
  GB_VERDICT_FIT,
  GB_VERDICT_LIMITED, /* nothing was lost, but it may not answer the question */
  GB_VERDICT_DAMAGED,
  GB_VERDICT_UNFIT, /* most of it was lost */
} GbVerdict;

typedef enum
{
  GB_GRADE_GOOD,
  GB_GRADE_NOTE,
  GB_GRADE_CAUTION,
  GB_GRADE_DAMAGE,
} GbGrade;

typedef struct
{
  const char *name; /* for scripts: a defect's, or a word of its own */
  GbGrade grade;
  char *title;
  char *text;
  const GbDefect *defect; /* may be NULL */
} GbObservation;

struct GbHealth
{
  GbTrace *trace;
  GbVerdict verdict;
  char *summary;
  GArray *observations; /* the worst first */
  GPtrArray *unreliable_tables;
  GbCpuFigures figures;
  gint64 lost_ns; /* how much of the full range has records missing */
  gboolean is_empty;
  gboolean is_merged;
  gboolean is_idle;
  GPtrArray *advice; /* sentences */
  GPtrArray *commands;
};

/* Advice that several formats give. */
#define GB_ADVICE_CHECK_COPY                                                                                  \
  N_ ("Damage of this kind mostly comes from copying or a full disk. Compare the file’s size and checksum " \
      "with the original’s before asking for a new recording.")
#define GB_ADVICE_RECORD_AGAIN                                                                               \
  N_ ("To record again, run the first command as administrator, reproduce the problem, and run the second.")

/* It reads the samples, and so belongs on a worker. */
GbHealth *gb_health_assess (GbTrace *trace, GCancellable *cancellable, GError **error);
void gb_health_free (GbHealth *health);

/* The names that scripts see. */
const char *gb_verdict_get_name (GbVerdict verdict);
const char *gb_grade_get_name (GbGrade grade);
/* The verdict, for people. */
const char *gb_health_get_title (const GbHealth *health);

/* The names of the unreliable tables and how their numbers err; NULL if there are none. */
char *gb_health_describe_tables (const GbHealth *health);
char *gb_health_describe_range (GbRange range);
/* These name the file if the recording has several. */
char *gb_health_describe_place (const GbHealth *health, const GbDefect *place);
char *gb_health_describe_loss (const GbHealth *health, const GbLoss *loss);
char *gb_health_describe_source (const GbSource *source);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbHealth, gb_health_free)

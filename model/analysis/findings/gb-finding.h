/* One thing that stands out in a trace. Its texts belong to the GbFindings that holds it, are translated, and
 * may hold any character that a trace can. */
#pragma once

#include "model/table/gb-table.h"

#define GB_MOST_EVIDENCE 2

typedef enum
{
  GB_URGENCY_LOW,
  GB_URGENCY_MEDIUM,
  GB_URGENCY_HIGH,
} GbUrgency;

typedef enum
{
  GB_FIGURE_TEXT,
  GB_FIGURE_COUNT,
  GB_FIGURE_DURATION,
  GB_FIGURE_SIZE,
  GB_FIGURE_PERCENT,
  GB_FIGURE_REAL,
} GbFigureKind;

typedef struct
{
  const char *name; /* for scripts; it never changes */
  const char *label;
  GbFigureKind kind;
  union
  {
    const char *text;
    gint64 integer;
    double real;
  };
} GbFigure;

/* Some rows of a table. */
typedef struct
{
  const GbTable *table;
  GbRange range;
  const char *filter;     /* a query; NULL keeps all */
  const char *parameters; /* of a derived table */
  gboolean skips_idle;    /* only while it is measured: a graph keeps Idle, switched off */
} GbScope;

/* A graph that shows the rows which were measured. */
typedef struct
{
  GbScope scope;
  const char *preset; /* a built-in one */
} GbEvidence;

typedef struct
{
  const char *rule;
  GbUrgency urgency;
  double excess; /* how many times the rule's threshold it is */

  const char *title;
  const char *summary;
  const char *next_step;

  const char *process; /* "app.exe (100)"; this and its program may be NULL */
  const char *program;
  const char *object; /* with no process: the disk or the pool tag, or NULL */
  gint64 thread_id;   /* may be GB_NULL */
  GbRange range;
  GArray *figures;
  const char *stack_label;
  GPtrArray *stack; /* the outermost frame first; may be empty */

  /* With no evidence, the finding rests on the trace's health report. */
  GbEvidence evidence[GB_MOST_EVIDENCE];
  guint n_evidence;
} GbFinding;

void gb_finding_free (GbFinding *finding);

/* @label is untranslated. An empty @text adds nothing. */
void gb_finding_add_text (GbFinding *finding, const char *name, const char *label, const char *text);
void gb_finding_add_duration (GbFinding *finding, const char *name, const char *label, gint64 duration_ns);
void gb_finding_add_count (GbFinding *finding, const char *name, const char *label, gint64 count);
void gb_finding_add_size (GbFinding *finding, const char *name, const char *label, gint64 size_bytes);
void gb_finding_add_real (GbFinding *finding, const char *name, const char *label, double real);
void gb_finding_add_percent (GbFinding *finding, const char *name, const char *label, double share);
void gb_finding_add_evidence (GbFinding *finding, const GbScope *scope, const char *preset);

/* NULL if there is none of that name. */
const GbFigure *gb_finding_get_figure (const GbFinding *finding, const char *name);

/* An id that stays the same when a rule makes this finding again in another edition of the trace. */
char *gb_finding_identify (const GbFinding *finding);

/* All of it for people, as GbDetails. */
GArray *gb_finding_describe (const GbFinding *finding);
/* "2.000 s to 3.068 s" */
char *gb_finding_describe_range (GbRange range);

char *gb_figure_format (const GbFigure *figure);

/* For scripts, and translated. */
const char *gb_urgency_get_name (GbUrgency urgency);
const char *gb_urgency_get_label (GbUrgency urgency);

/* What stands out in a trace's recorded span, by the rules of docs/findings.md. Immutable and
 * reference-counted; it needs no trace once it is made. */
#pragma once

#include <gio/gio.h>

#include "model/analysis/findings/gb-finding.h"

/* What became of one rule. */
typedef struct
{
  const char *rule;
  const char *title;
  gboolean was_possible;
  const char *record_command; /* that would make it so; may be NULL */
  gboolean is_foreign;        /* no recording of this kind has what it needs */
} GbCheck;

typedef struct
{
  GbRange span;
  GPtrArray *items; /* GbFindings, the most urgent first */
  GArray *checks;
  GStringChunk *texts;
  const char *near_miss; /* may be NULL */
} GbFindings;

/* It reads whole tables, and so belongs on a worker. */
GbFindings *gb_findings_new (GbTrace *trace, GCancellable *cancellable, GError **error);
GbFindings *gb_findings_ref (GbFindings *findings);
void gb_findings_unref (GbFindings *findings);

/* By what gb_finding_identify() gave; NULL if there is none. */
const GbFinding *gb_findings_find (const GbFindings *findings, const char *identity);

/* The titles of the checks that were possible, or of the others that could be, with commas; NULL if there are
 * none. */
char *gb_findings_list_checks (const GbFindings *findings, gboolean possible);

/* For findings with no items: a sentence on what that does and does not mean. */
const char *gb_findings_explain_silence (const GbFindings *findings);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbFindings, gb_findings_unref)

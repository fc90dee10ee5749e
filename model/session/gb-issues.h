/* Keeps the findings of a workspace's trace up to date on a worker, and holds the old until the new are
 * ready. Its end cancels the work.
 *
 * Signal: "changed". */
#pragma once

#include "model/analysis/rules/gb-findings.h"
#include "model/session/gb-workspace.h"

#define GB_TYPE_ISSUES (gb_issues_get_type ())
G_DECLARE_FINAL_TYPE (GbIssues, gb_issues, GB, ISSUES, GObject)

GbIssues *gb_issues_new (GbWorkspace *workspace);

/* NULL until the first are ready, and after a failure. */
GbFindings *gb_issues_get_findings (GbIssues *self);
const GError *gb_issues_get_error (GbIssues *self);
gboolean gb_issues_is_busy (GbIssues *self);

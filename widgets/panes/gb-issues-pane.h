/* The Issues pane: what stands out in the trace, the most urgent first.
 *
 * Signals: "selected"; "activated"; "renewed" when the selected finding has been made anew, or is gone;
 * "resized" when its natural height may have changed. */
#pragma once

#include "model/session/gb-issues.h"
#include "widgets/controls/gb-ui.h"

#define GB_TYPE_ISSUES_PANE (gb_issues_pane_get_type ())
G_DECLARE_FINAL_TYPE (GbIssuesPane, gb_issues_pane, GB, ISSUES_PANE, GtkBox)

GbIssuesPane *gb_issues_pane_new (GbIssues *issues);

/* May be NULL. Valid until the main loop runs again. */
const GbFinding *gb_issues_pane_get_selected (GbIssuesPane *self);

/* Selects the first finding, unless one is selected. */
void gb_issues_pane_select_any (GbIssuesPane *self);

/* For the status bar: it counts the issues, and toggles @action. */
GtkWidget *gb_issues_button_new (GbIssues *issues, const char *action);

/* All that it scrolls through. */
GtkWidget *gb_issues_pane_get_content (GbIssuesPane *self);

/* The options with which `goldbar` opens at one view: a question, a wait chain, a comparison or a query. They
 * are named as those of the commands. */
#pragma once

#include "app/cli/gb-question.h"
#include "model/analysis/compare/gb-compare-pair.h"
#include "model/profile/gb-profile.h"

#define GB_N_VIEW_OPTIONS 11

typedef struct
{
  GbQuestion question; /* its options belong to these, and its plan is NULL if no graph is asked for */
  char *thread;
  char *sql;
  char *compared_path;
  char *range_texts[GB_N_SIDES];
  gboolean per_second;
  gboolean keeps_ids;
  char *function;
  char **source_folders;
  char *part;
  GOptionEntry options[GB_N_VIEW_OPTIONS + 1];

  /* Set by gb_view_options_settle(). */
  guint32 tid;
  GbRange ranges[GB_N_SIDES];
  gboolean lists_traces;
  const char *action; /* the window's, which shows the part; may be NULL */
} GbViewOptions;

void gb_view_options_init (GbViewOptions *view);
void gb_view_options_clear (GbViewOptions *view);
/* Whether the window has an option of this long name. */
gboolean gb_view_options_have (const char *name);

/* Checks them before any trace is read. --preset is also looked for in @profile_paths, which may be NULL. */
gboolean gb_view_options_settle (GbViewOptions *view, char **profile_paths, GError **error);
/* The tab that they ask for; NULL if there is none. */
GbProfile *gb_view_options_make_profile (const GbViewOptions *view, const GbTrace *trace);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GbViewOptions, gb_view_options_clear)

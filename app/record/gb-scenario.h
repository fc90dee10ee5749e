/* The problems that a user can pick from, and what is recorded for each. */
#pragma once

#include <glib.h>

/* In a scenario's profiles, it stands for resources/recording/goldbar.wprp. */
#define GB_OWN_WPR_PROFILE "goldbar.wprp!Goldbar"

typedef struct
{
  const char *name;       /* for the command line */
  const char *title;      /* untranslated */
  const char *profiles;   /* wpr's, with spaces between them */
  const char *table;      /* that a recording by wpr must have */
  const char *perf_table; /* the same for perf; NULL if perf cannot record it */
  gboolean needs_load;    /* a recording of an idle machine has missed it */
  gboolean traces_heap;
  gboolean is_boot;
  const char *leak_hint; /* untranslated: when to choose this kind of leak; NULL for other problems */
} GbScenario;

/* It ends with one that has no name. The first is the usual one. */
const GbScenario *gb_scenarios_list (void);
/* A failure lists the names. */
const GbScenario *gb_scenarios_find (const char *name, GError **error);

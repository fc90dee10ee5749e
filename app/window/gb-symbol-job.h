/* Lists a trace's modules and looks for their symbols on a worker. The main thread collects what has come. */
#pragma once

#include "import/symbols/gb-symbol-finder.h"
#include "model/trace/gb-trace.h"

typedef struct GbSymbolJob GbSymbolJob;

typedef enum
{
  GB_SEARCH_NONE, /* it is over, or was not asked for */
  GB_SEARCH_WAITING,
  GB_SEARCH_RUNNING,
} GbSearchState;

typedef struct
{
  GPtrArray *modules;   /* GbCodeModules; NULL until they are listed */
  GByteArray *searches; /* a GbSearchState for each */
  gboolean is_over;
  GError *error;
} GbSymbolProgress;

/* @modules are those that are known already, or NULL. With NULL for @options, they are only listed. */
GbSymbolJob *gb_symbol_job_start (GbTrace *trace, const GPtrArray *modules, const GbSymbolOptions *options);
/* If anything has happened since the last call, replaces *@progress and returns TRUE. */
gboolean gb_symbol_job_collect (GbSymbolJob *job, GbSymbolProgress *progress);
/* Cancels it. The application lives on until the worker has removed its half-made downloads. */
void gb_symbol_job_drop (GbSymbolJob *job);

void gb_symbol_progress_clear (GbSymbolProgress *progress);

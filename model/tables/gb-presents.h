/* The frames that programs present, and their way to the screen. docs/graphics.md has the rules. */
#pragma once

#include "model/table/gb-table.h"
#include "model/tables/gb-event-routes.h"

typedef enum
{
  GB_RUNTIME_OTHER,
  GB_RUNTIME_DXGI,
  GB_RUNTIME_D3D9,
} GbPresentRuntime;

typedef enum
{
  GB_MODE_UNKNOWN,
  GB_MODE_LEGACY_FLIP,
  GB_MODE_COPY_TO_FRONT_BUFFER,
  GB_MODE_INDEPENDENT_FLIP,
  GB_MODE_COMPOSED_FLIP,
  GB_MODE_COMPOSED_GPU_COPY,
  GB_MODE_COMPOSED_CPU_COPY,
} GbPresentMode;

typedef enum
{
  GB_PRESENT_UNKNOWN,
  GB_PRESENT_DISPLAYED,
  GB_PRESENT_DROPPED,
  GB_PRESENT_FAILED,
} GbPresentOutcome;

/* Each member is a cell, and may be empty. */
typedef struct
{
  gint64 process;
  gint64 thread;
  gint64 runtime;
  gint64 swap_chain; /* with no runtime: the window, or the display and its plane */
  gint64 sync_interval;
  gint64 mode;
  gint64 outcome;
  gint64 presented_ns;
  gint64 returned_ns;
  gint64 rendered_ns; /* when the GPU had done its work */
  gint64 displayed_ns;

  /* gb_frame_times_measure() gives the rest. */
  gint64 previous_ns; /* its swap chain's present before; else its own */
  gint64 frame_time_ns;
  gint64 cpu_busy_ns;
  gint64 in_present_ns;
  gint64 until_displayed_ns;
  gint64 between_displays_ns;
  gint64 gpu_busy_ns;
  gint64 usual_ns;
  gint64 lost_ns; /* empty unless it stutters */
} GbPresent;

/* In the order of time. */
GArray *gb_presents_find (GbTrace *trace, GCancellable *cancellable, GError **error);
gboolean gb_presents_are_recorded (const GbTable *table, const GbTrace *trace);
/* A translated sentence on what is unknown in this trace, or NULL. */
char *gb_presents_explain_lack (const GbTable *table, const GbTrace *trace);

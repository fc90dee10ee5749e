/* The names of a trace's frames: from the trace itself, and from symbol files. */
#pragma once

#include "model/base/gb-strings.h"
#include "model/trace/gb-code-module.h"

/* A cell text, which queries and scripts match, and so never translated. */
#define GB_UNKNOWN_CODE "?"

/* Cells, one for each stored frame. */
typedef struct
{
  guint32 count;
  gint64 *modules;
  gint64 *functions;
  gint64 *offsets;
  gint64 *names; /* "module!function" */
  gint64 *source_files;
  gint64 *source_lines;
  gint64 *inlined;
} GbFrameCells;

/* @modules has GbCodeModules, or is NULL. */
gboolean gb_frames_load (GbFrameCells *frames, GbStore *store, GbStrings *strings, const GPtrArray *modules,
                         GError **error);
void gb_frames_clear (GbFrameCells *frames);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GbFrameCells, gb_frames_clear)

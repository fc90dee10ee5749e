/* The names of a trace's frames: from the trace itself, and from symbol files. */
#pragma once

#include "model/base/gb-strings.h"
#include "model/store/gb-store.h"
#include "model/trace/gb-symbol.h"

/* Cells, one for each stored frame. */
typedef struct
{
  guint32 count;
  gint64 *modules;
  gint64 *functions;
  gint64 *offsets;
  gint64 *names; /* "module!function" */
} GbFrameCells;

/* @resolver may be NULL. */
gboolean gb_frames_load (GbFrameCells *frames, GbStore *store, GbStrings *strings, GbSymbolResolver *resolver,
                         GError **error);
void gb_frames_clear (GbFrameCells *frames);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GbFrameCells, gb_frames_clear)

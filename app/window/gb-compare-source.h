/* The trace of one side of a comparison: the window's own, or another that it opens on a worker. Another gets
 * the stack tags, regions and schemas that the window uses, and symbols when the window looks for its own.
 *
 * Signal: "changed" when it has a new edition, error or status. */
#pragma once

#include "app/window/gb-symbol-session.h"

#define GB_TYPE_COMPARE_SOURCE (gb_compare_source_get_type ())
G_DECLARE_FINAL_TYPE (GbCompareSource, gb_compare_source, GB, COMPARE_SOURCE, GObject)

/* @path is NULL for the trace of @workspace. @symbols is that workspace's symbol session. */
GbCompareSource *gb_compare_source_new (GbWorkspace *workspace, GbSymbolSession *symbols, const char *path);

const char *gb_compare_source_get_path (GbCompareSource *self);
/* The file's name, for people. */
char *gb_compare_source_get_name (GbCompareSource *self);
/* NULL while it is being opened, or if that failed. */
GbTrace *gb_compare_source_get_trace (GbCompareSource *self);
const GError *gb_compare_source_get_error (GbCompareSource *self);
/* Of opening the trace, from 0 to 1. */
double gb_compare_source_get_progress (GbCompareSource *self);
gboolean gb_compare_source_is_loading_symbols (GbCompareSource *self);

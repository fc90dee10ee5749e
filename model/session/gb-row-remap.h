/* Carries the user's place from one edition of a trace to the next. A row's path hashes the names in its
 * keys, so new names make new rows: "ntdll.dll!?" falls into pieces, one for each function. A piece is
 * matched to the row that it came from by a table row that both hold, and the heaviest piece is that row's
 * heir. */
#pragma once

#include "model/session/gb-view.h"

typedef struct GbRowRemap GbRowRemap;

/* Opens nodes of @pivot, and reads those of @old: no other thread may be opening either. @marked says which
 * rows out of sight matter too. NULL if it is cancelled. */
GbRowRemap *gb_row_remap_new (const GbOutline *old, GbPivot *pivot, const GbViewRequest *marked,
                              GCancellable *cancellable, GError **error);
void gb_row_remap_free (GbRowRemap *remap);

/* The path of the heir of the row at @path, or else @path. */
guint64 gb_row_remap_find_new_path (const GbRowRemap *remap, guint64 path);

/* Every piece of a row gets its series mark. The heirs of open rows are opened, and those of selected rows
 * and of *@cursor are brought into sight. Of a selected row's other pieces, those in sight are selected too.
 */
void gb_row_remap_apply (const GbRowRemap *remap, GbIdMap *expansion, GbIdMap *series, GbSelection *selection,
                         guint64 *cursor);

/* A flame graph stays zoomed into the heir of its frame. */
void gb_row_remap_carry_zoom (const GbRowRemap *remap, GbFlameOptions *options);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbRowRemap, gb_row_remap_free)

/* Carries the user's place from one edition of a trace to the next. A row's path hashes the names in its
 * keys, so new names make new rows: "ntdll.dll!?" splits into pieces, one for each function. A piece is
 * matched to the old row by a table row that both hold. The heaviest piece replaces the old row. */
#pragma once

#include "model/session/gb-view.h"

typedef struct GbRowRemap GbRowRemap;

/* Opens nodes of @pivot, and reads those of @old: no other thread may be opening either. @marked says which
 * rows out of sight matter too. NULL if it is cancelled. */
GbRowRemap *gb_row_remap_new (const GbOutline *old, GbPivot *pivot, const GbViewRequest *marked,
                              GCancellable *cancellable, GError **error);
void gb_row_remap_free (GbRowRemap *remap);

/* The path of the row that replaces the one at @path, or else @path. */
guint64 gb_row_remap_find_new_path (const GbRowRemap *remap, guint64 path);

/* Every piece of a row gets its series mark. The replacements of open rows are opened, and those of selected
 * rows and of *@cursor are revealed. A selected row's other pieces are selected too if they are visible. */
void gb_row_remap_apply (const GbRowRemap *remap, GbIdMap *expansion, GbIdMap *series, GbSelection *selection,
                         guint64 *cursor);

/* Keeps a flame graph zoomed to the row that replaces its frame. */
void gb_row_remap_carry_zoom (const GbRowRemap *remap, GbFlameOptions *options);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbRowRemap, gb_row_remap_free)

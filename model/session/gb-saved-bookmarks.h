/* The part of gb-saved-work.c that bookmarks and packages need. Bookmarks are kept in
 * tabs/RECORDING.bookmarks.wpaProfile. */
#pragma once

#include "model/session/gb-saved-work.h"

/* Whether the file at @trace_path is still the recording that @work is on. */
gboolean gb_saved_work_is_on (const GbSavedWork *work, const char *trace_path);
/* NULL with no error if none were ever saved. A damaged file is set aside. */
GbProfile *gb_saved_work_load_bookmarks (const GbSavedWork *work, GError **error);
gboolean gb_saved_work_save_bookmarks (const GbSavedWork *work, const GbProfile *bookmarks, GError **error);

/* Writes a session as Visual Studio saves it in a compound file. */
#pragma once

#include <glib.h>

/* @trace is stream E2, packed in chunks of @chunk_bytes, or with 0 as it is. Folder E3 has @n_others streams.
 */
GBytes *gb_diagsession_write (GBytes *trace, gsize chunk_bytes, guint n_others);

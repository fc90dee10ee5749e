/* The text of values that are not plain numbers, as valid UTF-8 that is the same in any locale. */
#pragma once

#include <glib.h>

/* These two stop at a zero. */
void gb_append_utf16 (GString *out, const guint8 *data, gsize size);
void gb_append_ansi (GString *out, const guint8 *data, gsize size);

/* "0x01AB", or nothing for no bytes. The next three fall back to this for bytes that do not suit them. */
void gb_append_bytes (GString *out, const guint8 *data, gsize size);
void gb_append_sid (GString *out, const guint8 *data, gsize size);
void gb_append_ip_address (GString *out, const guint8 *data, gsize size);
void gb_append_socket_address (GString *out, const guint8 *data, gsize size);

/* ISO 8601. A FILETIME is in UTC; a SYSTEMTIME, of 16 bytes, does not name its zone. */
void gb_append_filetime (GString *out, guint64 filetime);
void gb_append_systemtime (GString *out, const guint8 *data);
void gb_append_duration (GString *out, gint64 n_100ns);

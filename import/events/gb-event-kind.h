/* Kinds as keys and as bytes. Two TraceLogging kinds are equal only if their schemas' bytes are. */
#pragma once

#include "model/trace/gb-event.h"

/* These two take GbEventKind, and suit a GHashTable. They allocate nothing. */
guint gb_event_kind_hash (gconstpointer kind);
gboolean gb_event_kind_equal (gconstpointer a, gconstpointer b);

/* With its metadata and traits, in one block for g_free(). */
GbEventKind *gb_event_kind_copy (const GbEventKind *kind);

/* The same on every machine. */
GBytes *gb_event_kind_to_bytes (const GbEventKind *kind);
/* @kind points into @data. FALSE if the bytes are not a kind. */
gboolean gb_event_kind_from_bytes (const guint8 *data, gsize size, GbEventKind *kind);

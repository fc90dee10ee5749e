/* The container of a PDB: numbered streams, each scattered over pages. For one thread.
 *
 * A stream that is missing reads as empty, and a read outside a stream gives nothing. A failed read of the
 * file, a page outside it, or a cancellation is kept for gb_msf_check(), and makes every later read give
 * nothing. */
#pragma once

#include "import/core/gb-cursor.h"
#include "model/base/gb-platform.h"

#define GB_MSF_MAGIC "Microsoft C/C++ MSF 7.00\r\n\032DS"

typedef struct GbMsf GbMsf;

/* A moving view of one stream, so that a stream of any size costs little memory. */
typedef struct
{
  GbMsf *msf;
  guint32 stream;
  guint32 read_ahead_bytes;
  guint8 *data;
  guint64 start;
  gsize size;
} GbMsfWindow;

/* A CodeView record: a 16-bit length, a 16-bit kind, and the body. */
typedef struct
{
  guint16 kind;
  GbCursor body; /* valid until the window moves */
  guint64 next;
} GbMsfRecord;

GbMsf *gb_msf_open (const GbFile *file, GCancellable *cancellable, GError **error);
void gb_msf_free (GbMsf *msf);
gboolean gb_msf_check (GbMsf *msf, GError **error);

guint32 gb_msf_get_size (const GbMsf *msf, guint32 stream);
/* Points @cursor at a copy of the bytes, and returns that for g_free(). NULL leaves @cursor empty. */
guint8 *gb_msf_load (GbMsf *msf, guint32 stream, guint64 offset, guint32 size, GbCursor *cursor);

/* The @size bytes at @offset, or an empty cursor that is overrun. */
GbCursor gb_msf_window_peek (GbMsfWindow *window, guint64 offset, guint32 size);
gboolean gb_msf_window_read_record (GbMsfWindow *window, guint64 offset, GbMsfRecord *record);
void gb_msf_window_clear (GbMsfWindow *window);

/* Steps over a text and returns it in place. If it has no end, @cursor is overrun and the text is "". */
const char *gb_msf_take_text (GbCursor *cursor);
/* Steps over @size bytes, and returns a cursor over them. */
GbCursor gb_msf_take_part (GbCursor *cursor, gsize size);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbMsf, gb_msf_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GbMsfWindow, gb_msf_window_clear)

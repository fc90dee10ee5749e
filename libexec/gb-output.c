#include "libexec/gb-output.h"

#include <string.h>
#include <unistd.h>

#include "libexec/gb-reader-system.h"

#define FLUSH_BYTES ((gsize) 1 << 16)
#define MAX_MESSAGE_BYTES ((gsize) 1 << 20)

/* Not on the heap, which the library may have damaged by the time that they are written. */
static guint8 buffer[FLUSH_BYTES + MAX_MESSAGE_BYTES];
static gsize n_whole_bytes;
static gsize n_bytes;
static guint64 place[GB_PLACE_PARTS];

static void
write_whole_messages (void)
{
  for (gsize done = 0; done < n_whole_bytes;)
    {
      const gssize count = write (STDOUT_FILENO, buffer + done, n_whole_bytes - done);

      if (count <= 0)
        _exit (1);
      done += (gsize) count;
    }
  n_bytes = n_whole_bytes = 0;
}

static void
append (const void *data, gsize size)
{
  const gsize count = MIN (size, sizeof buffer - n_bytes);

  if (count > 0)
    memcpy (buffer + n_bytes, data, count);
  n_bytes += count;
}

void
gb_output_begin (guint8 type)
{
  append ((const guint8[GB_MESSAGE_HEAD_BYTES]){ [GB_MESSAGE_HEAD_BYTES - 1] = type }, GB_MESSAGE_HEAD_BYTES);
}

void
gb_output_number (guint64 number)
{
  append (&(guint64){ GUINT64_TO_LE (number) }, sizeof number);
}

void
gb_output_bytes (const void *data, gsize size)
{
  gb_output_number (size);
  append (data, size);
}

void
gb_output_text (const char *text)
{
  gb_output_bytes (text, text != NULL ? strlen (text) : 0);
}

static void
seal (void)
{
  const guint32 size = GUINT32_TO_LE (n_bytes - n_whole_bytes - GB_MESSAGE_HEAD_BYTES);

  memcpy (buffer + n_whole_bytes, &size, sizeof size);
  n_whole_bytes = n_bytes;
}

void
gb_output_end (void)
{
  seal ();
  if (n_whole_bytes < FLUSH_BYTES)
    return;
  gb_reader_renew_patience ();
  write_whole_messages ();
}

static void
report_crash (void)
{
  write_whole_messages ();
  gb_output_begin (GB_MESSAGE_CRASH);
  for (gsize i = 0; i < GB_PLACE_PARTS; i++)
    gb_output_number (place[i]);
  seal ();
  write_whole_messages ();
  _exit (1);
}

void
gb_output_start (void)
{
  gb_reader_guard (report_crash);
}

void
gb_output_set_place (guint64 first, guint64 second, guint64 third)
{
  place[0] = first;
  place[1] = second;
  place[2] = third;
}

void
gb_output_finish (void)
{
  gb_output_begin (GB_MESSAGE_END);
  seal ();
  write_whole_messages ();
  /* Taking a damaged trace apart is one more chance for the library to crash. */
  _exit (0);
}

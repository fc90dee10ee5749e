/* goldbar-read-evtx: writes the records of a Windows event log as XML, for import/formats/evtx/.
 *
 * A log is a header and chunks of 64 KiB, which do not depend on each other. libevtx refuses a whole log for
 * one bad chunk, and ignores a chunk that is cut off. So it is given one chunk at a time, mended, as a log of
 * its own.
 */
#include <libevtx.h>
#include <unistd.h>
#include <zlib.h>

#include "import/core/gb-cursor.h"
#include "import/formats/evtx/gb-evtx-wire.h"
#include "libexec/gb-output.h"
#include "libexec/gb-reader-system.h"

#define HEADER_BYTES 4096
#define CHUNK_BYTES 65536
#define CHUNK_MAGIC "ElfChnk"
#define FLAG_DIRTY 1

/* Offsets in the header of a log, of a chunk, or of both. */
enum
{
  AT_FIRST_NUMBER = 8,
  AT_LAST_NUMBER = 16,
  AT_LOG_SIZES = 32,
  AT_CHUNK_HEAD_SIZE = 40,
  AT_N_CHUNKS = 42,
  AT_LAST_RECORD = 44,
  AT_FREE_SPACE = 48,
  AT_RECORDS_CHECKSUM = 52,
  AT_FLAGS = 120,
  AT_CHECKSUM = 124,
  AT_CHUNK_TABLES = 128,
  AT_RECORDS = 512,
};

typedef struct
{
  guint8 data[CHUNK_BYTES];
  gsize size; /* that the file has */
  guint64 index;
  guint64 offset;
  gboolean has_sound_head;
} Chunk;

static void
write_u32 (guint8 *at, guint32 value)
{
  memcpy (at, &(guint32){ GUINT32_TO_LE (value) }, sizeof value);
}

static void
report (guint8 type, guint64 offset, guint64 count)
{
  gb_output_begin (type);
  gb_output_number (offset);
  gb_output_number (count);
  gb_output_end ();
}

static gboolean
has_sound_head (const guint8 *data)
{
  const guint32 free_space = gb_read_u32 (data + AT_FREE_SPACE);

  return memcmp (data, CHUNK_MAGIC, sizeof CHUNK_MAGIC) == 0 && free_space >= AT_RECORDS &&
         free_space <= CHUNK_BYTES &&
         crc32 (crc32 (0, data, AT_FLAGS), data + AT_CHUNK_TABLES, AT_RECORDS - AT_CHUNK_TABLES) ==
           gb_read_u32 (data + AT_CHECKSUM);
}

static gboolean
is_sound (const Chunk *chunk)
{
  if (!chunk->has_sound_head)
    return chunk->size < AT_RECORDS;

  const guint32 end = gb_read_u32 (chunk->data + AT_FREE_SPACE);

  return end > chunk->size || crc32 (0, chunk->data + AT_RECORDS, end - AT_RECORDS) ==
                                gb_read_u32 (chunk->data + AT_RECORDS_CHECKSUM);
}

/* The free space holds stale records, which libevtx would not tell from those that follow a damaged one. */
static void
mend (Chunk *chunk)
{
  guint8 *data = chunk->data;
  const guint32 end = chunk->has_sound_head ? gb_read_u32 (data + AT_FREE_SPACE) : CHUNK_BYTES;

  memset (data + end, 0, CHUNK_BYTES - end);
  if (chunk->has_sound_head)
    return;
  memcpy (data, CHUNK_MAGIC, sizeof CHUNK_MAGIC);
  write_u32 (data + AT_CHUNK_HEAD_SIZE, AT_CHUNK_TABLES);
  write_u32 (data + AT_LAST_RECORD, CHUNK_BYTES - 1);
  write_u32 (data + AT_FREE_SPACE, CHUNK_BYTES);
}

/* Takes @record. */
static gboolean
write_record (const Chunk *chunk, libevtx_record_t *record)
{
  uint64_t written = 0;
  size_t size = 0;
  g_autofree guint8 *xml = NULL;
  const gboolean is_read =
    libevtx_record_get_utf8_xml_string_size (record, &size, NULL) == 1 && size > 0 &&
    libevtx_record_get_utf8_xml_string (record, xml = g_malloc0 (size + 1), size, NULL) == 1;

  libevtx_record_get_written_time (record, &written, NULL);
  libevtx_record_free (&record, NULL);
  if (!is_read)
    return FALSE;
  gb_output_begin (GB_EVTX_RECORD);
  gb_output_number (chunk->offset);
  gb_output_number (written);
  gb_output_text ((const char *) xml);
  gb_output_end ();
  return TRUE;
}

static void
read_records (const Chunk *chunk, const char *path, guint64 first)
{
  const guint64 n_stated =
    gb_read_u64 (chunk->data + AT_LAST_NUMBER) - gb_read_u64 (chunk->data + AT_FIRST_NUMBER) + 1;
  libevtx_file_t *file = NULL;
  int n_plain = 0;
  int n_recovered = 0;

  if (libevtx_file_initialize (&file, NULL) == 1 &&
      libevtx_file_open (file, path, LIBEVTX_OPEN_READ, NULL) == 1)
    {
      libevtx_file_get_number_of_records (file, &n_plain, NULL);
      if (chunk->has_sound_head)
        libevtx_file_get_number_of_recovered_records (file, &n_recovered, NULL);
    }

  const guint64 n_found = (guint64) n_plain + (guint64) n_recovered;

  if (first == 0 && chunk->has_sound_head && gb_read_u32 (chunk->data + AT_FREE_SPACE) > AT_RECORDS &&
      n_stated > n_found && n_stated < CHUNK_BYTES)
    report (GB_EVTX_LOST, chunk->offset, n_stated - n_found);
  for (guint64 i = first; i < n_found; i++)
    {
      libevtx_record_t *record = NULL;

      gb_output_set_place (chunk->index, i, chunk->offset);

      const int status =
        (int) i < n_plain
          ? libevtx_file_get_record_by_index (file, (int) i, &record, NULL)
          : libevtx_file_get_recovered_record_by_index (file, (int) i - n_plain, &record, NULL);

      if (status != 1 || !write_record (chunk, record))
        report (GB_EVTX_LOST, chunk->offset, 1);
    }
  gb_output_set_place (chunk->index, GB_EVTX_NO_RECORD, chunk->offset);
  libevtx_file_free (&file, NULL);
}

/* A log with room for one chunk. */
static int
make_log (char **path)
{
  /* The size of the header's fields, version 3.1, the size of the header, and one chunk. */
  static const guint8 sizes[] = { 128, 0, 0, 0, 1, 0, 3, 0, 0, 16, 1, 0 };
  guint8 header[HEADER_BYTES] = GB_EVTX_MAGIC;
  const int log = gb_reader_make_file (path);

  memcpy (header + AT_LOG_SIZES, sizes, sizeof sizes);
  write_u32 (header + AT_CHECKSUM, crc32 (0, header, AT_FLAGS));
  return log >= 0 && write (log, header, sizeof header) == sizeof header ? log : -1;
}

static gboolean
read_chunk (int input, Chunk *chunk)
{
  memset (chunk->data, 0, CHUNK_BYTES);
  chunk->offset = HEADER_BYTES + chunk->index * CHUNK_BYTES;

  const gssize size =
    lseek (input, (off_t) chunk->offset, SEEK_SET) >= 0 ? read (input, chunk->data, CHUNK_BYTES) : -1;

  chunk->size = (gsize) MAX (size, 0);
  chunk->has_sound_head = has_sound_head (chunk->data);
  gb_output_set_place (chunk->index, GB_EVTX_NO_RECORD, chunk->offset);
  return size > 0;
}

static gboolean
is_blank (const Chunk *chunk)
{
  return chunk->data[0] == 0 && memcmp (chunk->data, chunk->data + 1, CHUNK_BYTES - 1) == 0;
}

int
main (int argc, char **argv)
{
  static Chunk chunk;
  guint8 header[HEADER_BYTES] = { 0 };
  const int input = argc == 4 ? gb_reader_open (argv[1]) : -1;
  g_autofree char *log_path = NULL;
  const int log = make_log (&log_path);

  if (input < 0 || log < 0 || read (input, header, sizeof header) < 0)
    return 2;
  gb_output_start ();

  const guint64 size = (guint64) lseek (input, 0, SEEK_END);
  const gboolean has_header = crc32 (0, header, AT_FLAGS) == gb_read_u32 (header + AT_CHECKSUM);
  const guint64 n_chunks = has_header ? gb_read_u16 (header + AT_N_CHUNKS) : 0;
  /* The header of a log that is still open lags behind. */
  const gboolean has_more = !has_header || (header[AT_FLAGS] & FLAG_DIRTY) != 0 || n_chunks == G_MAXUINT16;
  guint64 first = g_ascii_strtoull (argv[3], NULL, 10);

  chunk.index = g_ascii_strtoull (argv[2], NULL, 10);
  if (chunk.index == 0 && first == 0 && !has_header)
    report (GB_EVTX_BAD_HEADER, 0, 1);
  if (chunk.index == 0 && first == 0 &&
      (size < HEADER_BYTES + n_chunks * CHUNK_BYTES || (has_more && size % CHUNK_BYTES != HEADER_BYTES)))
    report (GB_EVTX_CUT, size, 1);
  for (; (chunk.index < n_chunks || has_more) && read_chunk (input, &chunk); chunk.index++, first = 0)
    {
      /* Windows makes room for chunks before it needs them. */
      if (is_blank (&chunk) && (chunk.index >= n_chunks || n_chunks == 1))
        continue;
      if (first == 0 && !is_sound (&chunk))
        report (GB_EVTX_BAD_CHUNK, chunk.offset, 1);
      mend (&chunk);
      if (lseek (log, HEADER_BYTES, SEEK_SET) < 0 || write (log, chunk.data, CHUNK_BYTES) != CHUNK_BYTES)
        return 2;
      read_records (&chunk, log_path, first);
    }
  gb_output_finish ();
}

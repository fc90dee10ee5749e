#include "import/etl/gb-etl-header.h"

#include <glib/gi18n.h>

#include "import/etl/gb-etl-buffer.h"
#include "import/etl/gb-record.h"
#include "model/base/gb-error.h"

#define FILETIME_PER_S 10000000
#define FILETIME_AT_UNIX_EPOCH G_GINT64_CONSTANT (116444736000000000)
#define MODE_CIRCULAR 0x002
#define MODE_BUFFERING 0x400
#define TIME_ZONE_BYTES 176
#define MINUTES_PER_DAY G_GINT64_CONSTANT (1440)

typedef enum
{
  CLOCK_COUNTER = 1,
  CLOCK_SYSTEM_TIME = 2,
  CLOCK_CYCLES = 3
} ClockKind;

static gint64
to_ns (guint64 filetime, guint64 since, gint64 limit)
{
  GbInt128 ns = ((GbInt128) filetime - since) * 100;

  return filetime != 0 && ns >= 0 && ns < limit ? (gint64) ns : GB_NULL;
}

/* A SYSTEMTIME that holds a rule (month, weekday, week of the month, hour), in the form of POSIX's TZ. */
static char *
read_daylight_rule (const guint8 *rule)
{
  guint month = gb_read_u16 (rule + 2);
  guint weekday = gb_read_u16 (rule + 4);
  guint week = gb_read_u16 (rule + 6);
  guint hour = gb_read_u16 (rule + 8);

  if (month < 1 || month > 12 || weekday > 6 || week < 1 || week > 5 || hour > 23)
    return NULL;
  return g_strdup_printf ("M%u.%u.%u/%u", month, week, weekday, hour);
}

static char *
describe_bias (gint64 minutes)
{
  return g_strdup_printf ("%c%d:%02d", minutes < 0 ? '-' : '+', (int) ABS (minutes) / 60,
                          (int) ABS (minutes) % 60);
}

/* @zone is a TIME_ZONE_INFORMATION, whose biases are minutes to add to local time to get UTC. */
static gint32
read_utc_offset (const guint8 *zone, gint64 unix_ns)
{
  gint64 bias = (gint32) gb_read_u32 (zone);
  gint64 daylight_bias = bias + (gint32) gb_read_u32 (zone + 168);
  g_autofree char *to_standard = read_daylight_rule (zone + 68);
  g_autofree char *to_daylight = read_daylight_rule (zone + 152);

  if (ABS (bias) >= MINUTES_PER_DAY)
    return 0;
  if (to_standard == NULL || to_daylight == NULL || ABS (daylight_bias) >= MINUTES_PER_DAY ||
      unix_ns == GB_NULL)
    return (gint32) -bias * 60;

  g_autofree char *winter = describe_bias (bias);
  g_autofree char *summer = describe_bias (daylight_bias);
  g_autofree char *rules = g_strdup_printf ("STD%sDST%s,%s,%s", winter, summer, to_daylight, to_standard);
  g_autoptr (GTimeZone) time_zone = g_time_zone_new_identifier (rules);

  if (time_zone == NULL)
    return (gint32) -bias * 60;
  return g_time_zone_get_offset (
    time_zone, g_time_zone_find_interval (time_zone, G_TIME_TYPE_UNIVERSAL, unix_ns / GB_NS_PER_S));
}

static void
set_clock (GbEtlHeader *header, gint64 zero_ticks, guint32 kind, gint64 counter_hz, GbTally *tally)
{
  gint64 rate = kind == CLOCK_SYSTEM_TIME ? FILETIME_PER_S
                : kind == CLOCK_CYCLES    ? (gint64) header->cpu_mhz * 1000000
                                          : counter_hz;

  if (rate <= 0 || kind > CLOCK_CYCLES)
    {
      gb_tally_add_unplaced (tally, GB_DEFECT_BAD_CLOCK, 1);
      rate = FILETIME_PER_S;
    }

  GbInt128 reach = (GbInt128) rate * (GB_TIME_LIMIT / GB_NS_PER_S);

  header->clock_name = kind == CLOCK_SYSTEM_TIME ? "system time"
                       : kind == CLOCK_CYCLES    ? "cycles"
                                                 : "counter";
  header->clock = (GbClock){
    .zero_ticks = zero_ticks,
    .ticks_per_second = rate,
    /* No clock reads 0 once Windows runs: such a stamp was never filled in. */
    .min_ticks = (gint64) MAX (zero_ticks - reach, MIN (zero_ticks, 1)),
    .max_ticks = (gint64) MIN (zero_ticks + reach, G_MAXINT64),
  };
}

static gboolean
parse (GbEtlHeader *header, const GbRecord *record, GbTally *tally)
{
  GbCursor fields = record->payload;
  const guint8 *fixed = gb_cursor_take (&fields, 0x38);

  gb_cursor_take (&fields, (gsize) 2 * record->pointer_size);

  const guint8 *zone = gb_cursor_take (&fields, TIME_ZONE_BYTES);
  const guint8 *times = gb_cursor_take (&fields, 32);

  if (fixed == NULL || zone == NULL || times == NULL)
    return FALSE;

  guint64 start_filetime = gb_read_u64 (times + 16);

  header->os_build = gb_read_u32 (fixed + 0x08);
  header->n_cpus = MIN (gb_read_u32 (fixed + 0x0c), GB_ETL_MAX_CPUS);
  header->stated_end_ns = to_ns (gb_read_u64 (fixed + 0x10), start_filetime, GB_TIME_LIMIT);
  header->is_ring = (gb_read_u32 (fixed + 0x20) & (MODE_CIRCULAR | MODE_BUFFERING)) != 0;
  header->pointer_size = gb_read_u32 (fixed + 0x2c);
  header->lost_events = gb_read_u32 (fixed + 0x30);
  header->cpu_mhz = gb_read_u32 (fixed + 0x34);
  header->start_unix_ns = to_ns (start_filetime, FILETIME_AT_UNIX_EPOCH, G_MAXINT64);
  header->utc_offset_s = read_utc_offset (zone, header->start_unix_ns);
  header->lost_buffers = gb_read_u32 (times + 28);
  header->session = gb_cursor_utf16 (&fields);
  set_clock (header, record->ticks, gb_read_u32 (times + 24), (gint64) gb_read_u64 (times + 8), tally);

  gb_tally_add_unplaced (tally, GB_DEFECT_LOST_EVENTS, header->lost_events);
  gb_tally_add_unplaced (tally, GB_DEFECT_LOST_BUFFERS, header->lost_buffers);
  gb_tally_add_unplaced (tally, GB_DEFECT_NOT_CLOSED, gb_read_u64 (fixed + 0x10) == 0);
  return TRUE;
}

static const char *
explain_refusal (const guint8 *start, gsize size, GbRecordStatus status)
{
  if (size == 0)
    return _ ("the file is empty");
  if (g_str_has_prefix ((const char *) start, "PK\3\4") ||
      g_str_has_prefix ((const char *) start, "7z\xbc\xaf") ||
      g_str_has_prefix ((const char *) start, "MSCF") || g_str_has_prefix ((const char *) start, "\x1f\x8b"))
    return _ ("it is an archive; unpack it and open the .etl file inside");
  if (status == GB_RECORD_CUT)
    return _ ("it ends inside its header");
  return _ ("it does not start with a trace header");
}

gboolean
gb_etl_header_read (GbEtlHeader *header, const GbFile *file, GbTally *tally, GError **error)
{
  gsize size = MIN (gb_file_get_size (file), GB_ETL_BUFFER_HEADER_BYTES + G_MAXUINT16);
  g_autofree guint8 *start = g_malloc0 (size + 1);
  GbRecordStatus status = GB_RECORD_BAD;
  GbRecord record;

  if (!gb_file_read (file, 0, start, size, error))
    return FALSE;
  if (size > GB_ETL_BUFFER_HEADER_BYTES)
    status = gb_record_parse (start + GB_ETL_BUFFER_HEADER_BYTES, size - GB_ETL_BUFFER_HEADER_BYTES, &record);
  if (status == GB_RECORD_WHOLE && record.group == GB_GROUP_HEADER && record.opcode == 0 &&
      parse (header, &record, tally))
    return TRUE;

  g_set_error (error, GB_ERROR, GB_ERROR_NOT_A_TRACE, _ ("%s is not an ETW trace: %s"),
               gb_file_get_name (file), explain_refusal (start, size, status));
  return FALSE;
}

void
gb_etl_header_clear (GbEtlHeader *header)
{
  g_clear_pointer (&header->session, g_free);
}

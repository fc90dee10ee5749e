/* Puts each file at its place in time. */
#include <glib/gi18n.h>

#include "import/join/gb-join-private.h"
#include "model/base/gb-error.h"
#include "model/table/gb-format.h"
#include "model/trace/gb-log-facts.h"

/* A log's times may be whole seconds, and a session that starts a new file pauses for a moment. */
#define MOST_PAUSE_NS (2 * GB_NS_PER_S)

typedef struct
{
  GbInt128 zero_ns; /* by its clock alone */
  GbInt128 offset_ns;
  gboolean has_zero;
  gboolean has_offset;
} Place;

static gboolean
has_wall_clock (const GbJoinPart *part)
{
  return part->info->start_unix_ns != GB_NULL;
}

/* Whether @log overlaps @other, if it is moved by @shift_ns. */
static gboolean
overlaps (const GbJoinPart *log, GbInt128 shift_ns, const GbJoinPart *other)
{
  const GbInt128 zero_ns = shift_ns + log->info->start_unix_ns - other->info->start_unix_ns;

  return zero_ns + log->info->full.start_ns <= other->info->full.end_ns + MOST_PAUSE_NS &&
         zero_ns + log->info->full.end_ns >= other->info->full.start_ns - MOST_PAUSE_NS;
}

/* The user may have shifted the log to make up for its zone, or far out of the other's time. */
static guint
rate_zone (const GbJoinPart *log, gint32 utc_offset_s, const GbJoinPart *other)
{
  const GbInt128 zone_ns = -(GbInt128) utc_offset_s * GB_NS_PER_S;

  return 2 * overlaps (log, zone_ns + (log->file->follows == NULL ? log->file->shift_ns : 0), other) +
         overlaps (log, zone_ns, other);
}

/* A log with no zone was read as UTC. It is in the zone of another file, if that fits it as well. */
static void
assume_zone (const GbJoin *join, GbJoinPart *log)
{
  for (const GbJoinPart *other = join->parts; other < join->parts + join->n_parts; other++)
    if (has_wall_clock (other) && other->info->utc_offset_s != 0 &&
        !gb_join_part_assumes (other, GB_DEFECT_ASSUMED_ZONE) &&
        rate_zone (log, other->info->utc_offset_s, other) >= MAX (rate_zone (log, 0, other), 1))
      {
        log->utc_offset_s = other->info->utc_offset_s;
        log->start_unix_ns -= log->utc_offset_s * GB_NS_PER_S;
        return;
      }
}

static const GbJoinPart *
choose_zero (const GbJoin *join)
{
  for (const GbJoinPart *part = join->parts; part < join->parts + join->n_parts; part++)
    if (has_wall_clock (part) && part->file->follows == NULL)
      return part;
  for (const GbJoinPart *part = join->parts; part < join->parts + join->n_parts; part++)
    if (part->file->follows == NULL)
      return part;
  return join->parts;
}

/* A kernel log names no computer, and is most likely of the one that was traced. */
static gboolean
may_share_boot (const GbJoin *join, const GbJoinPart *a, const GbJoinPart *b)
{
  return a->info->has_uptime && b->info->has_uptime &&
         (a->computer == b->computer ||
          !g_array_index (join->computers, GbJoinComputer, a->computer).is_named ||
          !g_array_index (join->computers, GbJoinComputer, b->computer).is_named);
}

static void
place_without_wall_clock (const GbJoin *join, GbJoinPart *part, Place *places)
{
  const GbJoinPart *peer = NULL;
  Place *place = &places[part->index];

  for (const GbJoinPart *other = join->parts; other < join->parts + join->n_parts; other++)
    if (places[other->index].has_zero && may_share_boot (join, part, other) &&
        (peer == NULL || (peer->computer != part->computer && other->computer == part->computer)))
      peer = other;
  part->alignment = peer != NULL ? GB_ALIGNMENT_UPTIME : GB_ALIGNMENT_START;
  place->zero_ns = peer != NULL
                     ? places[peer->index].zero_ns + part->info->uptime_ns - peer->info->uptime_ns
                     : (GbInt128) join->zero->info->recorded.start_ns - part->info->recorded.start_ns;
  place->has_zero = TRUE;
}

static void
place_by_clocks (const GbJoin *join, Place *places)
{
  for (GbJoinPart *part = join->parts; part < join->parts + join->n_parts; part++)
    if (part == join->zero)
      places[part->index].has_zero = TRUE;
    else if (has_wall_clock (part) && has_wall_clock (join->zero))
      {
        part->alignment = GB_ALIGNMENT_WALL_CLOCK;
        places[part->index] =
          (Place){ (GbInt128) part->start_unix_ns - join->zero->start_unix_ns, .has_zero = TRUE };
      }
  for (GbJoinPart *part = join->parts; part < join->parts + join->n_parts; part++)
    if (!places[part->index].has_zero)
      place_without_wall_clock (join, part, places);
}

static void
apply_shift (const GbJoin *join, GbJoinPart *part, Place *places)
{
  Place *place = &places[part->index];

  if (part->file->follows == NULL)
    *place = (Place){ place->zero_ns, place->zero_ns + part->file->shift_ns, TRUE, TRUE };
  for (guint i = 0; i < join->n_parts && !place->has_offset; i++)
    if (places[i].has_offset && g_str_equal (part->file->follows, join->parts[i].file->name))
      {
        *place = (Place){ place->zero_ns, places[i].offset_ns + part->file->shift_ns, TRUE, TRUE };
        part->alignment = GB_ALIGNMENT_MATCH;
      }
}

static char *
describe_moment (const GbJoinPart *part, gint64 time_ns)
{
  guint32 nanoseconds;
  g_autoptr (GDateTime) local = gb_trace_get_wall_time (
    part->trace, time_ns + (part->start_unix_ns - part->info->start_unix_ns), &nanoseconds);
  g_autoptr (GDateTime) utc = local != NULL ? g_date_time_to_utc (local) : NULL;
  g_autofree char *seconds =
    gb_format_real (((double) part->info->uptime_ns + (double) time_ns) / GB_NS_PER_S, 3);

  if (utc != NULL)
    return g_date_time_format (utc, "%Y-%m-%d %H:%M:%S UTC");
  return g_strdup_printf (part->info->has_uptime ? _ ("%s s after boot") : _ ("%s s"), seconds);
}

static gboolean
refuse (const GbJoin *join, GbError code, const char *cause, GError **error)
{
  g_autoptr (GString) message = g_string_new (cause);

  for (const GbJoinPart *part = join->parts; part < join->parts + join->n_parts; part++)
    {
      g_autofree char *start = describe_moment (part, part->info->full.start_ns);
      g_autofree char *end = describe_moment (part, part->info->full.end_ns);

      g_string_append (message, part == join->parts ? ": " : "; ");
      g_string_append_printf (message,
                              part->file->shift_ns != 0 ? _ ("%s runs from %s to %s, before its shift")
                                                        : _ ("%s runs from %s to %s"),
                              part->file->name, start, end);
      if (gb_join_part_assumes (part, GB_DEFECT_ASSUMED_YEAR))
        g_string_append_printf (g_string_append (message, ", "), _ ("if its year is %u"),
                                gb_trace_get_log_facts (part->trace)->year);
      if (gb_join_part_assumes (part, GB_DEFECT_ASSUMED_ZONE))
        {
          g_autofree char *zone = gb_format_zone (part->utc_offset_s);

          g_string_append_printf (g_string_append (message, ", "), _ ("if its zone is %s"), zone);
          code = code == GB_ERROR_APART ? GB_ERROR_ZONES_APART : code;
        }
    }
  g_set_error_literal (error, GB_ERROR, (int) code, message->str);
  return FALSE;
}

/* Each must overlap another, so that together they cover one stretch of time. */
static gboolean
are_connected (const GbJoin *join)
{
  GbRange covered = gb_join_part_move (join->zero, join->zero->info->full);
  guint n_reached = 0;

  for (guint round = 0; round < join->n_parts; round++)
    {
      n_reached = 0;
      for (const GbJoinPart *part = join->parts; part < join->parts + join->n_parts; part++)
        {
          const GbRange range = gb_join_part_move (part, part->info->full);

          if (gb_range_length (gb_range_intersect (covered, range)) < -MOST_PAUSE_NS)
            continue;
          covered = gb_range_hull (covered, range);
          n_reached++;
        }
    }
  return n_reached == join->n_parts;
}

gboolean
gb_join_place (GbJoin *join, const GbFileSet *set, GError **error)
{
  Place places[GB_MAX_SET_FILES] = { 0 };

  for (GbJoinPart *part = join->parts; part < join->parts + join->n_parts; part++)
    if (has_wall_clock (part) && gb_join_part_assumes (part, GB_DEFECT_ASSUMED_ZONE))
      assume_zone (join, part);
  join->zero = choose_zero (join);
  place_by_clocks (join, places);
  for (guint round = 0; round < join->n_parts; round++)
    for (GbJoinPart *part = join->parts; part < join->parts + join->n_parts; part++)
      apply_shift (join, part, places);
  for (GbJoinPart *part = join->parts; part < join->parts + join->n_parts; part++)
    {
      const Place *place = &places[part->index];

      if (!place->has_offset)
        {
          g_set_error (error, GB_ERROR, GB_ERROR_USAGE,
                       _ ("%s is matched with %s, which has no place of its own"), part->file->name,
                       part->file->follows);
          return FALSE;
        }
      if (place->offset_ns + MIN (part->info->full.start_ns, 0) <= -GB_TIME_LIMIT ||
          place->offset_ns + MAX (part->info->full.end_ns, 0) >= GB_TIME_LIMIT)
        return refuse (join, GB_ERROR_YEARS_APART,
                       _ ("the files do not overlap in time, and lie too many years apart for one timeline"),
                       error);
      part->offset_ns = (gint64) place->offset_ns;
    }
  return set->allows_gaps || are_connected (join) ||
         refuse (join, GB_ERROR_APART, _ ("the files do not overlap in time"), error);
}

/* The first record of an .etl file, which describes the recording and its clock. */
#pragma once

#include "import/core/gb-defect-counts.h"
#include "import/formats/etl/file/gb-etl-place.h"
#include "model/base/gb-platform.h"
#include "model/base/gb-range.h"
#include "model/store/gb-chunk.h"

/* The session name that marks a trace as simulated. */
#define GB_ETL_SIMULATED_SESSION "Goldbar simulated recording"

typedef struct
{
  gint64 zero_ticks;
  gint64 ticks_per_second;
  gint64 zero_ns; /* not 0 if the recording's time zero is that of another file */
  /* A timestamp outside these is damage. */
  gint64 min_ticks;
  gint64 max_ticks;
  gint64 counter_hz; /* the rate of the performance counter, whatever this clock is */
} GbClock;

typedef struct
{
  guint32 os_build;
  guint32 n_cpus;
  guint32 pointer_size;
  guint32 lost_events;
  guint32 lost_buffers;
  guint32 cpu_mhz;
  guint32 buffer_bytes;
  guint32 n_buffers;
  gboolean is_ring;
  gboolean was_closed;
  gboolean is_rate_assumed;
  gint64 boot_unix_ns; /* these three may be GB_NULL */
  gint64 start_unix_ns;
  gint64 stated_end_ns;
  gint32 utc_offset_s;
  const char *clock_name;
  GbClock clock;
  const GbClock *clocks; /* in the header of a whole recording, that of each file */
  char *session;
} GbEtlHeader;

/* @bytes start with a buffer. Fills the zeroed @header only if the result is GB_RECORD_WHOLE. */
GbRecordStatus gb_etl_header_parse (GbEtlHeader *header, const guint8 *bytes, gsize size);
/* For a file that has lost its header, from the time of any of its records. */
void gb_etl_header_guess (GbEtlHeader *header, gint64 ticks);
/* For a header whose own time cannot be right. */
void gb_etl_header_move_zero (GbEtlHeader *header, gint64 zero_ticks);
void gb_etl_header_clear (GbEtlHeader *header);

void gb_clock_set_zero (GbClock *clock, gint64 zero_ticks);

static inline gboolean
gb_clock_accepts (const GbClock *clock, gint64 ticks)
{
  return ticks >= clock->min_ticks && ticks <= clock->max_ticks;
}

static inline gint64
gb_clock_to_ns (const GbClock *clock, gint64 ticks)
{
  /* Most traces tick at 10 MHz, which needs no division. */
  if (G_LIKELY (clock->ticks_per_second == GB_NS_PER_S / 100))
    return clock->zero_ns + (gint64) (((guint64) ticks - (guint64) clock->zero_ticks) * 100);
  return clock->zero_ns +
         (gint64) (((GbInt128) ticks - clock->zero_ticks) * GB_NS_PER_S / clock->ticks_per_second);
}

/* The first record of an .etl file, which describes the recording and its clock. */
#pragma once

#include "import/gb-tally.h"
#include "model/base/gb-platform.h"
#include "model/base/gb-range.h"

#define GB_ETL_MAX_CPUS 4096

/* The session name that marks a trace as simulated. */
#define GB_ETL_SIMULATED_SESSION "Goldbar simulated recording"

typedef struct
{
  gint64 zero_ticks;
  gint64 ticks_per_second;
  /* A timestamp outside these is damage. */
  gint64 min_ticks;
  gint64 max_ticks;
} GbClock;

typedef struct
{
  guint32 os_build;
  guint32 n_cpus;
  guint32 pointer_size;
  guint32 lost_events;
  guint32 lost_buffers;
  guint32 cpu_mhz;
  gboolean is_ring;
  gint64 start_unix_ns; /* may be GB_NULL */
  gint64 stated_end_ns; /* GB_NULL if the file was never closed */
  gint32 utc_offset_s;
  const char *clock_name;
  GbClock clock;
  char *session;
} GbEtlHeader;

/* Fails with GB_ERROR_NOT_A_TRACE, naming the file and the cause, unless @file starts as a trace does. */
gboolean gb_etl_header_read (GbEtlHeader *header, const GbFile *file, GbTally *tally, GError **error);
void gb_etl_header_clear (GbEtlHeader *header);

static inline gboolean
gb_clock_accepts (const GbClock *clock, gint64 ticks)
{
  return ticks >= clock->min_ticks && ticks <= clock->max_ticks;
}

static inline gint64
gb_clock_to_ns (const GbClock *clock, gint64 ticks)
{
  GbInt128 elapsed = (GbInt128) ticks - clock->zero_ticks;

  /* Most traces tick at 10 MHz, which needs no division. */
  return (gint64) (clock->ticks_per_second == GB_NS_PER_S / 100
                     ? elapsed * 100
                     : elapsed * GB_NS_PER_S / clock->ticks_per_second);
}

/* Shared by the event writers, including those in the tests. */
#pragma once

#include "app/demo/gb-etl-providers.h"
#include "app/demo/gb-etl-resources.h"

typedef struct
{
  guint64 value;
  guint size; /* 0 for that of a pointer */
} GbEtlField;

#define GB_ETL_PUT(writer, ...)                                                                              \
  gb_etl_put_fields (writer, (const GbEtlField[]){ __VA_ARGS__ },                                            \
                     sizeof ((const GbEtlField[]){ __VA_ARGS__ }) / sizeof (GbEtlField))

#define GB_ETL_PUT_ALL(session, size, ...)                                                                   \
  gb_etl_put_all (session, size, (const guint64[]){ __VA_ARGS__ },                                           \
                  sizeof ((const guint64[]){ __VA_ARGS__ }) / sizeof (guint64))

void gb_etl_put_fields (GbEtlWriter *writer, const GbEtlField *fields, gsize count);
void gb_etl_put_time (GbEtlWriter *writer, gint64 time_ns);
void gb_etl_put_stack_owner (GbEtlWriter *writer, GbStackOwner owner);
void gb_etl_emit_kernel (GbEtlWriter *writer, GbMoment at, GbHeaderKind header, GbKernelGroup group,
                         guint8 opcode, guint16 version);
void gb_etl_emit_addresses (GbEtlWriter *writer, GbMoment at, guint8 opcode, const guint64 *addresses);
/* These two write the author's stack as well. */
void gb_etl_emit_by (GbEtlWriter *writer, GbAuthor by, GbKernelGroup group, guint8 opcode, guint16 version);
void gb_etl_emit_threadless (GbEtlWriter *writer, GbAuthor by, GbKernelGroup group, guint8 opcode,
                             guint16 version);

void gb_etl_put_all (GbEtlSession *session, guint size, const guint64 *values, gsize count);
void gb_etl_emit_provider (GbEtlSession *session, GbAuthor by, const char *provider, guint16 id,
                           guint8 version);

#include "app/demo/gb-etl-events.h"

#include "app/demo/gb-etl-private.h"

void
gb_etl_emit_kernel (GbEtlWriter *writer, GbMoment at, GbHeaderKind header, GbKernelGroup group, guint8 opcode,
                    guint16 version)
{
  gb_etl_writer_emit (
    writer, &(GbWriterEvent){ header, group << 8 | opcode, version, at.cpu, at.time_ns, GB_NO_ID, GB_NO_ID });
}

static void
put_pointers (GbEtlWriter *writer, guint count)
{
  gb_etl_writer_put_zeros (writer, count * gb_etl_writer_get_pointer_size (writer));
}

void
gb_write_process_details (GbEtlWriter *writer, GbMoment at, GbLifetimeOpcode opcode,
                          const GbWrittenProcess *process)
{
  put_pointers (writer, 1);
  gb_etl_writer_put (writer, process->pid, 4);
  gb_etl_writer_put (writer, process->parent_pid, 4);
  gb_etl_writer_put (writer, process->session, 4);
  gb_etl_writer_put (writer, 0, 4); /* exit status */
  put_pointers (writer, 1);
  gb_etl_writer_put (writer, 0, 4);
  /* The SID S-1-5-18, behind the two pointers of its TOKEN_USER. */
  gb_etl_writer_put_pointer (writer, 0x1000);
  put_pointers (writer, 1);
  gb_etl_writer_put (writer, G_GUINT64_CONSTANT (0x0500000000000101), 8);
  gb_etl_writer_put (writer, 18, 4);
  gb_etl_writer_put_ansi (writer, process->name);
  gb_etl_writer_put_utf16 (writer, process->command_line);
  gb_etl_writer_put_zeros (writer, 4);
  gb_etl_emit_kernel (writer, at, GB_HEADER_SYSTEM, GB_GROUP_PROCESS, opcode, 4);
}

void
gb_write_thread (GbEtlWriter *writer, GbMoment at, GbLifetimeOpcode opcode, const GbWrittenThread *thread)
{
  gb_etl_writer_put (writer, thread->pid, 4);
  gb_etl_writer_put (writer, thread->tid, 4);
  put_pointers (writer, 5);
  gb_etl_writer_put_pointer (writer, thread->start_address);
  put_pointers (writer, 1);
  gb_etl_writer_put (writer, thread->service_tag, 4);
  gb_etl_writer_put (writer, thread->priority != 0 ? thread->priority : 8, 4);
  gb_etl_writer_put_utf16 (writer, thread->name != NULL ? thread->name : "");
  gb_etl_emit_kernel (writer, at, GB_HEADER_SYSTEM, GB_GROUP_THREAD, opcode, 3);
}

void
gb_write_image_at_path (GbEtlWriter *writer, GbMoment at, GbLifetimeOpcode opcode, guint32 pid, guint64 base,
                        guint32 size, const char *path)
{
  gboolean is_load = opcode == GB_OPCODE_START;

  gb_etl_writer_put_pointer (writer, base);
  gb_etl_writer_put_pointer (writer, size);
  gb_etl_writer_put (writer, pid, 4);
  gb_etl_writer_put_zeros (writer, 12);
  gb_etl_writer_put_pointer (writer, base);
  gb_etl_writer_put_zeros (writer, 16);
  gb_etl_writer_put_utf16 (writer, path);
  gb_etl_emit_kernel (writer, at, GB_HEADER_SYSTEM, is_load ? GB_GROUP_PROCESS : GB_GROUP_IMAGE,
                      is_load ? 10 : opcode, 3);
}

void
gb_write_pdb_identity (GbEtlWriter *writer, GbMoment at, guint32 pid, guint64 base, const GbWrittenPdb *pdb)
{
  static const guint8 provider[] = { 0xd7, 0x75, 0xe6, 0xb3, 0x54, 0x25, 0x18, 0x4f,
                                     0x83, 0x0b, 0x27, 0x62, 0x73, 0x25, 0x60, 0xde };

  gb_etl_writer_put_pointer (writer, base);
  gb_etl_writer_put (writer, pid, 4);
  for (gsize i = 0; i < sizeof pdb->guid.bytes; i++)
    gb_etl_writer_put (writer, pdb->guid.bytes[i], 1);
  gb_etl_writer_put (writer, pdb->age, 4);
  gb_etl_writer_put_ansi (writer, pdb->name);
  gb_etl_writer_emit (
    writer, &(GbWriterEvent){ GB_HEADER_CLASSIC, 36, 2, at.cpu, at.time_ns, GB_NO_ID, pid, provider });
}

void
gb_write_machine (GbEtlWriter *writer, GbMoment at, const char *computer, guint16 architecture)
{
  gb_etl_writer_put_zeros (writer, 8);
  gb_etl_writer_put (writer, GB_WRITTEN_MEMORY_MB, 4);
  gb_etl_writer_put_zeros (writer, 8);
  gb_etl_writer_put_utf16 (writer, computer);
  gb_etl_writer_put_zeros (writer, 2 * (256 + 134 - 1 - strlen (computer)));
  put_pointers (writer, 2);
  gb_etl_writer_put (writer, architecture, 2);
  gb_etl_writer_put_zeros (writer, 10);
  gb_etl_emit_kernel (writer, at, GB_HEADER_SYSTEM, GB_GROUP_CONFIG, 10, 3);
}

void
gb_write_service (GbEtlWriter *writer, GbMoment at, guint32 pid, guint32 tag, const char *name,
                  const char *display_name)
{
  gb_etl_writer_put (writer, pid, 4);
  gb_etl_writer_put (writer, 4, 4); /* running */
  gb_etl_writer_put (writer, tag, 4);
  gb_etl_writer_put_utf16 (writer, name);
  gb_etl_writer_put_utf16 (writer, display_name);
  gb_etl_writer_put_zeros (writer, 6);
  gb_etl_emit_kernel (writer, at, GB_HEADER_SYSTEM, GB_GROUP_CONFIG, 15, 3);
}

void
gb_write_sample_period (GbEtlWriter *writer, GbMoment at, gint64 period_ns, gint64 old_ns)
{
  gb_etl_writer_put (writer, 0, 4);
  gb_etl_writer_put (writer, period_ns / 100, 4);
  gb_etl_writer_put (writer, (old_ns != 0 ? old_ns : period_ns) / 100, 4);
  gb_etl_emit_kernel (writer, at, GB_HEADER_PERFINFO, GB_GROUP_PERFINFO, old_ns != 0 ? 72 : 73, 2);
}

void
gb_write_sample (GbEtlWriter *writer, GbMoment at, guint32 tid, guint64 address, guint8 flags)
{
  gb_etl_writer_put_pointer (writer, address);
  gb_etl_writer_put (writer, tid, 4);
  gb_etl_writer_put (writer, 1, 2);
  gb_etl_writer_put (writer, flags, 2);
  gb_etl_emit_kernel (writer, at, GB_HEADER_PERFINFO, GB_GROUP_PERFINFO, 46, 2);
}

void
gb_etl_put_stack_owner (GbEtlWriter *writer, GbStackOwner owner)
{
  gb_etl_writer_put (writer, gb_etl_writer_to_ticks (writer, owner.time_ns), 8);
  gb_etl_writer_put (writer, owner.pid, 4);
  gb_etl_writer_put (writer, owner.tid, 4);
}

void
gb_etl_emit_addresses (GbEtlWriter *writer, GbMoment at, guint8 opcode, const guint64 *addresses)
{
  for (; *addresses != 0; addresses++)
    gb_etl_writer_put_pointer (writer, *addresses);
  gb_etl_emit_kernel (writer, at, GB_HEADER_PERFINFO, GB_GROUP_STACK, opcode, 2);
}

void
gb_write_stack (GbEtlWriter *writer, GbMoment at, GbStackOwner owner, const guint64 *addresses)
{
  gb_etl_put_stack_owner (writer, owner);
  gb_etl_emit_addresses (writer, at, 32, addresses);
}

void
gb_write_switch (GbEtlWriter *writer, GbMoment at, const GbWrittenSwitch *context_switch)
{
  guint16 version = context_switch->version != 0 ? context_switch->version : 4;

  gb_etl_writer_put (writer, context_switch->new_tid, 4);
  gb_etl_writer_put (writer, context_switch->old_tid, 4);
  gb_etl_writer_put (writer, context_switch->new_priority, 1);
  gb_etl_writer_put (writer, context_switch->old_priority, 1);
  gb_etl_writer_put_zeros (writer, 2);
  gb_etl_writer_put (writer, context_switch->old_reason, 1);
  gb_etl_writer_put (writer, 1, 1); /* it waits for user mode */
  gb_etl_writer_put (writer, context_switch->old_state, 1);
  gb_etl_writer_put (writer, at.cpu, 1);
  gb_etl_writer_put_zeros (writer, version >= 5 ? 12 : 8);
  gb_etl_emit_kernel (writer, at, GB_HEADER_PERFINFO, GB_GROUP_THREAD, 36, version);
}

void
gb_write_readying (GbEtlWriter *writer, GbMoment at, guint32 tid, gboolean in_dpc)
{
  gb_etl_writer_put (writer, tid, 4);
  gb_etl_writer_put (writer, 1, 1); /* adjust reason: unwait */
  gb_etl_writer_put (writer, 0, 1);
  gb_etl_writer_put (writer, in_dpc != FALSE, 2);
  gb_etl_emit_kernel (writer, at, GB_HEADER_PERFINFO, GB_GROUP_THREAD, 50, 2);
}

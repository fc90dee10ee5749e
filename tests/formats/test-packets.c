/* tshark only reads the files that these tests write. */
#include "tests/formats/gb-packet-writer.h"
#include "tests/support/gb-program.h"

#define TSHARK "HOME=$PWD tshark -n -r out.pcapng -T fields -E separator='|' -E occurrence=f 2>/dev/null "

static char *
save (const char *name, GBytes *bytes)
{
  return gb_test_write_bytes (name, g_bytes_unref_to_array (bytes));
}

static gboolean
has_tshark (void)
{
  g_autofree char *path = g_find_program_in_path ("tshark");

  if (path == NULL)
    g_test_skip ("tshark is not installed");
  return path != NULL;
}

static void
test_rows (void)
{
  g_autofree char *path = save ("story.etl", gb_packet_story_write ());
  g_autoptr (GbTrace) trace = gb_fixture_open_path (path);

  assert_rows (trace, "Packets",
               "Time,Interface,Direction,Protocol,Conversation,TCP Flags,Size,Captured Size",
               "1|Interface 7|Send|TCP|10.0.0.1:50000 <-> 10.0.0.2:443|SYN|54|54\n"
               "2|Interface 7|Receive|TCP|10.0.0.1:50000 <-> 10.0.0.2:443|PSH, ACK|1054|54\n"
               "3|Interface 7|Send|UDP|[fe80::1]:40000 <-> [fe80::2]:9||74|74\n"
               "4|Interface 7|Send|UDP|10.0.0.1:40001 <-> 10.0.0.3:9||62|62\n"
               "5|Interface 7|Receive|UDP|10.0.0.1:40002 <-> 10.0.0.4:9||28|28\n"
               "6|Switch port 3|Send|TCP|10.0.0.1:50001 <-> 10.0.0.2:443|ACK|54|54\n"
               "7|Remote access|Receive|TCP|10.0.0.1:50002 <-> 10.0.0.2:443|RST|54|54\n"
               "8|Network Card (9)|Receive|TCP|10.0.0.1:50003 <-> 10.0.0.2:443|SYN|1000|54\n"
               "9|Component 10|Receive|TCP|10.0.0.1:50003 <-> 10.0.0.2:443|SYN|1000|54\n"
               "10|Component 11|Receive|TCP|:50003 <-> :443|SYN|1000|20\n"
               "11|Network Card (9)|Receive|ARP|02:00:00:00:00:0a <-> 02:00:00:00:00:0b||1000|42\n");
  assert_text (gb_fixture_list (trace, "Packets", NULL, "[Drop Reason]:<>\"\"",
                                gb_trace_get_info (trace)->full, "Time,Drop Reason,Appearance"),
               "10 Invalid Data 3\n11 Reason 4242 1\n");
  g_assert_false (gb_trace_is_damaged (trace));
}

static void
test_pcapng (void)
{
  if (!has_tshark ())
    return;
  g_free (save ("story.etl", gb_packet_story_write ()));
  gb_program_expect (0, "cli pcapng story.etl -o out.pcapng", "Wrote 11 packets");
  assert_text (
    gb_program_run (0, TSHARK "-e frame.time_epoch -e frame.interface_name -e frame.packet_flags_direction "
                              "-e frame.len -e ip.src -e ipv6.src -e tcp.srcport -e udp.srcport "
                              "-e frame.comment -e _ws.malformed"),
    "1719835200.001000000|Interface 7|0x00000002|54|10.0.0.1||50000||PID=100|\n"
    "1719835200.002000000|Interface 7|0x00000001|1054|10.0.0.2||443||PID=100|\n"
    "1719835200.003000000|Interface 7|0x00000002|74||fe80::1||40000|PID=100|\n"
    "1719835200.004000000|Interface 7|0x00000002|62|10.0.0.1|||40001|PID=100|\n"
    "1719835200.005000000|Interface 7|0x00000001|28|10.0.0.4|||9|PID=100|\n"
    "1719835200.006000000|Switch port 3|0x00000002|54|10.0.0.1||50001||PID=100|\n"
    "1719835200.007000000|Remote access|0x00000001|54|10.0.0.1||50002||PID=100|\n"
    "1719835200.008000000|Network Card (9)|0x00000001|1000|10.0.0.1||50003||PID=100|\n"
    "1719835200.009000000|Component 10|0x00000001|1000|10.0.0.1||50003||PID=100|\n"
    "1719835200.010000000|Component 11|0x00000001|1012|||50003||Dropped: Invalid Data, at 0xE0004136|\n"
    "1719835200.011000000|Network Card (9)|0x00000001|1000|||||Dropped: Reason 4242, at 0xE0004136|\n");
}

static void
test_command (void)
{
  g_free (save ("story.etl", gb_packet_story_write ()));
  gb_program_expect (0, "cli pcapng story.etl -o out.pcapng --once", "Wrote 10 packets");
  gb_program_expect (0, "cli pcapng story.etl -o out.pcapng --drops --interface 9", "Wrote 1 packet.");
  gb_program_expect (0, "cli pcapng story.etl -o out.pcapng --range 1500us 4500us", "Wrote 3 packets");
  gb_program_expect (2, "cli pcapng story.etl", "-o must name");
  gb_program_expect (1, "ln -s story.etl link && cli pcapng story.etl -o link", "never replaced");
  gb_program_expect (1, "cli pcapng story.etl -o story.etl/out.pcapng", "story.etl/out.pcapng");
  g_free (gb_test_write_bytes ("log.pml", gb_pml_story_write (8, NULL)));
  gb_program_expect (1, "cli pcapng log.pml -o none.pcapng", "log.pml has no packets");
  gb_program_expect (0, "test ! -e none.pcapng && cli info story.etl", "Packets: 11 rows");
}

/* Two CPUs log their idle threads' packets at once, cut at random places. */
static void
test_interleaved_fragments (void)
{
  g_autoptr (GbEtlWriter) writer = gb_etl_writer_new (&(GbWriterOptions){ 0 });
  g_autoptr (GbEtlSession) session = gb_etl_session_new (writer);
  g_autoptr (GString) expected = g_string_new (NULL);
  guint sent[2] = { 0 };
  guint ports[2] = { 1000, 2000 };

  for (gint64 ms = 1; ms < 200 || sent[0] + sent[1] > 0; ms++)
    {
      guint cpu = ms < 200 ? (guint) g_test_rand_int_range (0, 2) : sent[0] == 0;
      g_autoptr (GByteArray) frame = gb_frame_make_tcp (ports[cpu], 0x10);
      guint wanted = g_test_rand_int_range (1, 60);
      guint size = MIN (wanted, frame->len - sent[cpu]);
      gboolean is_last = sent[cpu] + size == frame->len;

      gb_packet_emit_fragment (session, ON (cpu, ms), 0,
                               NDIS_RECEIVE | (sent[cpu] == 0 ? NDIS_FIRST : 0) | (is_last ? NDIS_LAST : 0),
                               frame->data + sent[cpu], size);
      sent[cpu] = is_last ? 0 : sent[cpu] + size;
      if (is_last)
        g_string_append_printf (expected, "%u|ACK|54\n", ports[cpu]++);
    }

  g_autofree char *path = save ("split.etl", gb_etl_session_finish (session, MS (1000)));
  g_autoptr (GbTrace) trace = gb_fixture_open_path (path);

  assert_rows (trace, "Packets", "Source Port,TCP Flags,Captured Size", expected->str);
  g_assert_false (gb_trace_is_damaged (trace));
}

static void
test_lost_fragments (void)
{
  /* One without its start, one without its end, a whole one, and one that the end of the trace cuts. */
  static const guint64 keywords[] = { 0, NDIS_LAST, NDIS_FIRST, NDIS_WHOLE, NDIS_FIRST };
  g_autoptr (GbEtlWriter) writer = gb_etl_writer_new (&(GbWriterOptions){ 0 });
  g_autoptr (GbEtlSession) session = gb_etl_session_new (writer);
  g_autoptr (GByteArray) frame = gb_frame_make_tcp (1000, 0x10);

  for (gsize i = 0; i < G_N_ELEMENTS (keywords); i++)
    gb_packet_emit_fragment (session, AT ((gint64) i + 1), 101, keywords[i], frame->data, frame->len);
  gb_etl_session_put (session, 0, 8);
  gb_etl_session_emit_manifested (
    session, &(GbProviderEvent){ "4d4f80d9-c8bd-4d73-bb5b-19c90402c5ac", MS (9), .id = 160 });

  g_autofree char *path = save ("lossy.etl", gb_etl_session_finish (session, MS (10)));
  g_autoptr (GbTrace) trace = gb_fixture_open_path (path);

  assert_rows (trace, "Packets", "Time,Captured Size", "4|54\n");
  g_assert_cmpuint (gb_fixture_count_defects (trace, GB_DEFECT_BAD_PACKET), ==, 4);
}

/* One TCP segment, in the form that hop number @hop gives it on a Wi-Fi adapter. */
static void
emit_hop (GbEtlSession *session, gint64 time_ns, guint hop, guint16 port)
{
  static const GbWrittenHop hops[] = { { .link = 1, 80, 1 },
                                       { .link = 1, 39, 1 },
                                       { .link = 2, 39, 2 },
                                       { .link = 2, 13, 1 },
                                       { .link = 3, 98, 0, 902 } };
  GByteArray *frame = hop < 3 ? gb_frame_add_ethernet (NULL, 0x800)
                      : hop == 3
                        ? gb_pack (NULL, "bbzbbbzw", 0x08, 0x01, 22, 0xaa, 0xaa, 3, 3, GUINT16_TO_BE (0x800))
                        : NULL;
  GbWrittenHop written = hops[hop];

  written.group = time_ns / 1000;
  gb_packet_emit_pktmon (session, time_ns, written,
                         gb_frame_add_tcp (gb_frame_add_ipv4 (frame, 1, 2, 6, 20), port, 443, 0x10));
}

/* As on Windows 11: no appearance, and a new group at each hop. */
static void
test_unnumbered_appearances (void)
{
  g_autoptr (GbEtlWriter) writer = gb_etl_writer_new (&(GbWriterOptions){ 0 });
  g_autoptr (GbEtlSession) session = gb_etl_session_new (writer);

  for (guint hop = 0; hop < 5; hop++)
    emit_hop (session, MS (1 + (gint64) hop), hop, 1000);
  /* A second socket drops it too. */
  emit_hop (session, MS (6), 4, 1000);
  /* Its retransmission; and much later the same bytes, first seen elsewhere. */
  emit_hop (session, MS (10), 0, 1000);
  emit_hop (session, MS (11), 1, 1000);
  emit_hop (session, MS (900), 3, 1000);

  g_autofree char *path = save ("hops.etl", gb_etl_session_finish (session, MS (1000)));
  g_autoptr (GbTrace) trace = gb_fixture_open_path (path);

  assert_rows (trace, "Packets", "Time,Appearance,Packet Group,Protocol",
               "1|1|1000|TCP\n2|2|1000|TCP\n3|3|1000|TCP\n4|4|1000|TCP\n5|5|1000|TCP\n6|6|1000|TCP\n10|1|"
               "10000|TCP\n11|2|"
               "10000|TCP\n900|1|900000|TCP\n");
  gb_program_expect (0, "cli pcapng hops.etl -o out.pcapng --once", "Wrote 5 packets");
}

/* Bursts of packets, many of them alike, pass the hops in any interleaving that keeps their order. */
static void
test_each_packet_appears_first_once (void)
{
  enum
  {
    N_PACKETS = 60,
    N_HOPS = 4
  };
  g_autoptr (GbEtlWriter) writer = gb_etl_writer_new (&(GbWriterOptions){ 0 });
  g_autoptr (GbEtlSession) session = gb_etl_session_new (writer);
  g_autoptr (GString) expected = g_string_new (NULL);
  guint16 ports[N_PACKETS];
  guint passed[N_HOPS] = { 0 };

  for (guint i = 0; i < N_PACKETS; i++)
    ports[i] = g_test_rand_int_range (1000, 1003);
  for (gint64 time_ns = MS (200); passed[N_HOPS - 1] < N_PACKETS; time_ns += 200000)
    {
      const guint hop = g_test_rand_int_range (0, N_HOPS);

      if (passed[hop] == (hop > 0 ? passed[hop - 1] : N_PACKETS))
        continue;
      emit_hop (session, time_ns, hop, ports[passed[hop]++]);
      g_string_append_printf (expected, "%u\n", hop + 1);
    }

  g_autofree char *path = save ("bursts.etl", gb_etl_session_finish (session, MS (1000)));
  g_autoptr (GbTrace) trace = gb_fixture_open_path (path);

  assert_rows (trace, "Packets", "Appearance", expected->str);
}

/* Our headers against tshark's, row by row. */
static void
test_real_file (void)
{
  g_autofree char *path = gb_test_find_shared ("traces/demikernel/PktMon.etl");

  if (path == NULL || !has_tshark ())
    return;

  g_autofree char *quoted = g_shell_quote (path);
  g_autofree char *command = g_strconcat ("cli pcapng -o out.pcapng ", quoted, NULL);
  g_autoptr (GbTrace) trace = gb_fixture_open_path (path);

  gb_program_expect (0, command, "Wrote 114 packets");

  g_autofree char *read = gb_program_run (0, TSHARK "-e frame.interface_name -e frame.len -e frame.cap_len "
                                                    "-e frame.packet_id -e ip.src -e ip.dst");

  assert_rows (trace, "Packets", "Interface,Size,Captured Size,Packet Group,Source,Destination", read);
  assert_text (gb_program_run (0, TSHARK "-Y _ws.malformed -e frame.number"), "");
  g_assert_false (gb_trace_is_damaged (trace));
}

int
main (int argc, char **argv)
{
  gb_test_init (&argc, &argv);
  gb_test_add ("/packets/rows", test_rows);
  gb_test_add ("/packets/pcapng", test_pcapng);
  gb_test_add ("/packets/command", test_command);
  gb_test_add ("/packets/interleaved-fragments", test_interleaved_fragments);
  gb_test_add ("/packets/lost-fragments", test_lost_fragments);
  gb_test_add ("/packets/unnumbered-appearances", test_unnumbered_appearances);
  gb_test_add ("/packets/each-packet-appears-first-once", test_each_packet_appears_first_once);
  gb_test_add ("/packets/real-file", test_real_file);
  return gb_test_run ();
}

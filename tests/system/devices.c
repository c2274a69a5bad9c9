/* Sound, input and graphics devices, through structures that have longs and pointers. It needs the kernel's snd-aloop,
 * snd-seq, uinput, evdev and vgem, so it runs in an emulated machine. */
#include <drm/drm.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/uinput.h>
#include <pthread.h>
#include <sound/asequencer.h>
#include <sound/asound.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <time.h>

#include "check.h"

enum { frames = 3000, period = 1000 };

static int open_device(const char* path) {
    int descriptor = open(path, O_RDWR);
    REQUIRE(descriptor >= 0, path);
    return descriptor;
}

static int open_stream(const char* path, int access) {
    int stream = open_device(path), version = SNDRV_PCM_VERSION;
    EXPECT_EQUAL(ioctl(stream, SNDRV_PCM_IOCTL_USER_PVERSION, &version), 0);
    struct snd_pcm_hw_params hardware = {.rmask = ~0U};
    const int masks[] = {access, SNDRV_PCM_FORMAT_S16_LE, SNDRV_PCM_SUBFORMAT_STD};
    for (int i = 0; i < 3; ++i) hardware.masks[i].bits[0] = 1 << masks[i];
    for (int i = 0; i < 12; ++i) hardware.intervals[i].max = ~0U;
    const int fixed[][2] = {{SNDRV_PCM_HW_PARAM_CHANNELS, 2},
                            {SNDRV_PCM_HW_PARAM_RATE, 8000},
                            {SNDRV_PCM_HW_PARAM_PERIOD_SIZE, period},
                            {SNDRV_PCM_HW_PARAM_BUFFER_SIZE, frames}};
    for (int i = 0; i < 4; ++i) {
        hardware.intervals[fixed[i][0] - SNDRV_PCM_HW_PARAM_FIRST_INTERVAL] =
            (struct snd_interval){.min = fixed[i][1], .max = fixed[i][1], .integer = 1};
    }
    EXPECT_EQUAL(ioctl(stream, SNDRV_PCM_IOCTL_HW_REFINE, &hardware), 0);
    REQUIRE(ioctl(stream, SNDRV_PCM_IOCTL_HW_PARAMS, &hardware) == 0, "setting the hardware's parameters");
    EXPECT_EQUAL(hardware.rate_num, 8000);

    unsigned long boundary = frames;
    while (boundary * 2 <= (unsigned long)LONG_MAX - frames) boundary *= 2;
    struct snd_pcm_sw_params software = {.period_step = 1, .avail_min = 7, .start_threshold = boundary,
                                         .stop_threshold = boundary, .silence_size = boundary};
    EXPECT_EQUAL(ioctl(stream, SNDRV_PCM_IOCTL_SW_PARAMS, &software), 0);
    EXPECT_EQUAL(software.boundary, boundary);
    EXPECT_EQUAL(software.stop_threshold, boundary);
    EXPECT_EQUAL(ioctl(stream, SNDRV_PCM_IOCTL_PREPARE), 0);
    return stream;
}

static void check_streams(void) {
    static short played[frames][2], heard[2][period];
    for (int i = 0; i < frames; ++i) played[i][0] = 1234, played[i][1] = -4321;
    int out = open_stream("/dev/snd/pcmC0D0p", SNDRV_PCM_ACCESS_RW_INTERLEAVED);
    struct snd_xferi written = {.buf = played, .frames = 2500};
    EXPECT_EQUAL(ioctl(out, SNDRV_PCM_IOCTL_WRITEI_FRAMES, &written), 0);
    EXPECT_EQUAL(written.result, 2500);
    snd_pcm_uframes_t back = 100;
    EXPECT_EQUAL(ioctl(out, SNDRV_PCM_IOCTL_REWIND, &back), 0);
    snd_pcm_sframes_t delay = -1;
    EXPECT_EQUAL(ioctl(out, SNDRV_PCM_IOCTL_DELAY, &delay), 0);
    EXPECT_EQUAL(delay, 2400);

    struct snd_pcm_sync_ptr pointers = {.flags = SNDRV_PCM_SYNC_PTR_AVAIL_MIN, .c.control.appl_ptr = 2300};
    EXPECT_EQUAL(ioctl(out, SNDRV_PCM_IOCTL_SYNC_PTR, &pointers), 0);
    EXPECT_EQUAL(pointers.s.status.state, SNDRV_PCM_STATE_PREPARED);
    EXPECT_EQUAL(pointers.c.control.avail_min, 7);
    struct snd_pcm_status status = {};
    EXPECT_EQUAL(ioctl(out, SNDRV_PCM_IOCTL_STATUS, &status), 0);
    EXPECT_EQUAL(status.appl_ptr, 2300);
    EXPECT_EQUAL(status.avail, frames - 2300);
    struct snd_pcm_channel_info channel = {.channel = 1};
    EXPECT_EQUAL(ioctl(out, SNDRV_PCM_IOCTL_CHANNEL_INFO, &channel), 0);
    EXPECT_EQUAL(channel.first, 16);
    EXPECT_EQUAL(channel.step, 32);

    int in = open_stream("/dev/snd/pcmC0D1c", SNDRV_PCM_ACCESS_RW_INTERLEAVED);
    EXPECT_EQUAL(ioctl(in, SNDRV_PCM_IOCTL_START), 0);
    EXPECT_EQUAL(ioctl(out, SNDRV_PCM_IOCTL_START), 0);
    int count = 0;
    for (int round = 0; round < 40 && count == 0; ++round) {
        struct snd_xferi taken = {.buf = heard, .frames = period};
        EXPECT_EQUAL(ioctl(in, SNDRV_PCM_IOCTL_READI_FRAMES, &taken), 0);
        for (int i = 0; i < period; i += 2) count += heard[1][i] == 1234 && heard[1][i + 1] == -4321;
    }
    EXPECT(count > 0);
    EXPECT_EQUAL(ioctl(out, SNDRV_PCM_IOCTL_STATUS, &status), 0);
    EXPECT(status.hw_ptr > 0 && time(NULL) - status.trigger_tstamp.tv_sec < 100);
    close(in);
    close(out);

    out = open_stream("/dev/snd/pcmC0D0p", SNDRV_PCM_ACCESS_RW_NONINTERLEAVED);
    void* planes[] = {heard[0], heard[1]};
    struct snd_xfern planar = {.bufs = planes, .frames = period};
    EXPECT_EQUAL(ioctl(out, SNDRV_PCM_IOCTL_WRITEN_FRAMES, &planar), 0);
    EXPECT_EQUAL(planar.result, period);
    close(out);
}

static void check_mixer(void) {
    int mixer = open_device("/dev/snd/controlC0");
    static struct snd_ctl_elem_id ids[400];
    struct snd_ctl_elem_list list = {.space = 400, .pids = ids};
    EXPECT_EQUAL(ioctl(mixer, SNDRV_CTL_IOCTL_ELEM_LIST, &list), 0);
    EXPECT(list.used > 0 && strcmp((char*)ids[0].name, "PCM Rate Shift 100000") == 0);

    struct snd_ctl_elem_info added = {.id = {.iface = SNDRV_CTL_ELEM_IFACE_MIXER, .name = "Added"},
                                      .type = SNDRV_CTL_ELEM_TYPE_INTEGER,
                                      .count = 2,
                                      .value.integer = {-5, 70, 1}};
    EXPECT_EQUAL(ioctl(mixer, SNDRV_CTL_IOCTL_ELEM_ADD, &added), 0);
    struct snd_ctl_elem_info info = {.id = added.id};
    EXPECT_EQUAL(ioctl(mixer, SNDRV_CTL_IOCTL_ELEM_INFO, &info), 0);
    EXPECT(info.value.integer.min == -5 && info.value.integer.max == 70 && info.value.integer.step == 1);
    struct snd_ctl_elem_value value = {.id = added.id, .value.integer.value = {-3, 60}}, found = {.id = added.id};
    EXPECT_EQUAL(ioctl(mixer, SNDRV_CTL_IOCTL_ELEM_WRITE, &value), 0);
    EXPECT_EQUAL(ioctl(mixer, SNDRV_CTL_IOCTL_ELEM_READ, &found), 0);
    EXPECT(found.value.integer.value[0] == -3 && found.value.integer.value[1] == 60);
    EXPECT_EQUAL(ioctl(mixer, SNDRV_CTL_IOCTL_ELEM_REMOVE, &added.id), 0);

    added = (struct snd_ctl_elem_info){
        .id = {.iface = SNDRV_CTL_ELEM_IFACE_MIXER, .name = "Bytes"}, .type = SNDRV_CTL_ELEM_TYPE_BYTES, .count = 9};
    EXPECT_EQUAL(ioctl(mixer, SNDRV_CTL_IOCTL_ELEM_ADD, &added), 0);
    value = (struct snd_ctl_elem_value){.id = added.id, .value.bytes.data = "12345678"};
    found = (struct snd_ctl_elem_value){.id = added.id};
    EXPECT_EQUAL(ioctl(mixer, SNDRV_CTL_IOCTL_ELEM_WRITE, &value), 0);
    EXPECT_EQUAL(ioctl(mixer, SNDRV_CTL_IOCTL_ELEM_READ, &found), 0);
    EXPECT(strcmp((char*)found.value.bytes.data, "12345678") == 0);
    EXPECT_EQUAL(ioctl(mixer, SNDRV_CTL_IOCTL_ELEM_REMOVE, &added.id), 0);
}

static void check_timer_and_sequencer(void) {
    int timer = open_device("/dev/snd/timer");
    const struct snd_timer_id id = {SNDRV_TIMER_CLASS_GLOBAL, SNDRV_TIMER_SCLASS_NONE, -1, SNDRV_TIMER_GLOBAL_SYSTEM};
    struct snd_timer_ginfo general = {.tid = id};
    struct snd_timer_gstatus general_status = {.tid = id};
    struct snd_timer_select choice = {.id = id};
    struct snd_timer_info info = {};
    struct snd_timer_status status = {};
    EXPECT_EQUAL(ioctl(timer, SNDRV_TIMER_IOCTL_GINFO, &general), 0);
    EXPECT_EQUAL(ioctl(timer, SNDRV_TIMER_IOCTL_GSTATUS, &general_status), 0);
    EXPECT_EQUAL(ioctl(timer, SNDRV_TIMER_IOCTL_SELECT, &choice), 0);
    EXPECT_EQUAL(ioctl(timer, SNDRV_TIMER_IOCTL_INFO, &info), 0);
    EXPECT_EQUAL(ioctl(timer, SNDRV_TIMER_IOCTL_STATUS, &status), 0);
    EXPECT(general.resolution >= 1000000 && general.resolution <= 10000000);
    EXPECT_EQUAL(general_status.resolution, general.resolution);
    EXPECT_EQUAL(info.resolution, general.resolution);
    EXPECT_EQUAL(status.resolution, general.resolution);

    int sequencer = open_device("/dev/snd/seq"), client = -1;
    EXPECT_EQUAL(ioctl(sequencer, SNDRV_SEQ_IOCTL_CLIENT_ID, &client), 0);
    struct snd_seq_port_info port = {
        .addr.client = client, .name = "Port", .flags = SNDRV_SEQ_PORT_FLG_TIMESTAMP, .time_queue = 3};
    EXPECT_EQUAL(ioctl(sequencer, SNDRV_SEQ_IOCTL_CREATE_PORT, &port), 0);
    struct snd_seq_port_info found = {.addr = port.addr};
    EXPECT_EQUAL(ioctl(sequencer, SNDRV_SEQ_IOCTL_GET_PORT_INFO, &found), 0);
    EXPECT(strcmp(found.name, "Port") == 0 && found.flags == port.flags && found.time_queue == 3);
}

static void* accept_effect(void* maker) {
    struct input_event event;
    EXPECT_EQUAL(read(*(int*)maker, &event, sizeof event), sizeof event);
    EXPECT(event.type == EV_UINPUT && event.code == UI_FF_UPLOAD);
    struct uinput_ff_upload upload = {.request_id = event.value};
    EXPECT_EQUAL(ioctl(*(int*)maker, UI_BEGIN_FF_UPLOAD, &upload), 0);
    EXPECT(upload.effect.type == FF_RUMBLE && upload.effect.u.rumble.weak_magnitude == 77);
    EXPECT_EQUAL(ioctl(*(int*)maker, UI_END_FF_UPLOAD, &upload), 0);
    return NULL;
}

static void check_input(void) {
    int maker = open_device("/dev/uinput");
    const int bits[][2] = {{UI_SET_EVBIT, EV_KEY}, {UI_SET_KEYBIT, BTN_A}, {UI_SET_EVBIT, EV_FF}, {UI_SET_FFBIT, FF_RUMBLE}};
    for (int i = 0; i < 4; ++i) EXPECT_EQUAL(ioctl(maker, bits[i][0], bits[i][1]), 0);
    EXPECT_EQUAL(ioctl(maker, UI_SET_PHYS, "here"), 0);
    EXPECT_EQUAL(ioctl(maker, UI_DEV_SETUP, &(struct uinput_setup){.name = "Pad", .ff_effects_max = 1}), 0);
    REQUIRE(ioctl(maker, UI_DEV_CREATE) == 0, "making a device");

    int pad = -1;
    char name[32] = "";
    for (int number = 0; number < 8 && strcmp(name, "here") != 0; ++number) {
        sprintf(name, "/dev/input/event%d", number);
        ioctl(pad = open(name, O_RDWR), EVIOCGPHYS(sizeof name), name);
    }
    REQUIRE(strcmp(name, "here") == 0, "finding the device");
    const struct input_event sent[] = {{.type = EV_KEY, .code = BTN_A, .value = 1}, {}, {.type = EV_KEY, .code = BTN_A}, {}};
    EXPECT_EQUAL(write(maker, sent, sizeof sent), sizeof sent);
    struct input_event found[8];
    EXPECT_EQUAL(read(pad, found, sizeof *found), sizeof *found);
    EXPECT_EQUAL(read(pad, found + 1, 3 * sizeof *found), 3 * sizeof *found);
    for (int i = 0; i < 4; ++i) {
        EXPECT(found[i].type == sent[i].type && found[i].code == sent[i].code && found[i].value == sent[i].value);
        EXPECT(time(NULL) + 1 - found[i].input_event_sec < 100 && found[i].input_event_usec < 1000000);
    }

    pthread_t thread;
    pthread_create(&thread, NULL, accept_effect, &maker);
    struct ff_effect effect = {.type = FF_RUMBLE, .id = -1, .u.rumble.weak_magnitude = 77};
    EXPECT_EQUAL(ioctl(pad, EVIOCSFF, &effect), 0);
    EXPECT_EQUAL(effect.id, 0);
    pthread_join(thread, NULL);
    close(maker);
}

static void check_graphics(void) {
    int card = open_device("/dev/dri/card0");
    char name[16] = "";
    struct drm_version version = {.name_len = sizeof name, .name = name};
    EXPECT_EQUAL(ioctl(card, DRM_IOCTL_VERSION, &version), 0);
    EXPECT(strcmp(name, "vgem") == 0 && version.name_len == 4 && version.version_major == 1 && version.desc_len > 0);
    struct drm_client client = {};
    EXPECT_EQUAL(ioctl(card, DRM_IOCTL_GET_CLIENT, &client), 0);
    EXPECT_EQUAL(client.pid, getpid());
    struct drm_get_cap capability = {.capability = DRM_CAP_TIMESTAMP_MONOTONIC};
    EXPECT_EQUAL(ioctl(card, DRM_IOCTL_GET_CAP, &capability), 0);
    EXPECT_EQUAL(capability.value, 1);
}

int main(void) {
    check_streams();
    check_mixer();
    check_timer_and_sequencer();
    check_input();
    check_graphics();
    return verdict();
}

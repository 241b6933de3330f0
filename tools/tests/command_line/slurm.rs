//! `alhazen submit` on a real Slurm of one node, which lives in a temporary folder and on loopback.

use std::fs;
use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use crate::folder::{Folder, Running, wait_until};
use crate::submit::AWKWARD;

struct Cluster {
    daemons: Vec<Running>,
    home: Folder,
}

impl Cluster {
    fn start(host: &str, address: Ipv4Addr) -> Self {
        let mut cluster = Self { daemons: Vec::new(), home: Folder::new() };
        let home = cluster.home.0.path().display().to_string();
        let listeners = [(); 2].map(|()| TcpListener::bind((address, 0)).unwrap());
        let [controller_port, node_port] = listeners.map(|it| it.local_addr().unwrap().port());
        let user = cluster.run("id -un");
        let configuration = format!(
            "ClusterName=test
            SlurmctldHost={host}({address})
            SlurmctldPort={controller_port}
            SlurmdPort={node_port}
            CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
            SlurmUser={user}
            SlurmdUser={user}
            AuthInfo=socket={home}/munge.socket,cred_expire=5
            StateSaveLocation={home}
            SlurmdSpoolDir={home}/spool
            SlurmctldPidFile={home}/slurmctld.pid
            SlurmdPidFile={home}/slurmd.pid
            ProctrackType=proctrack/linuxproc
            TaskPlugin=task/none
            JobAcctGatherType=jobacct_gather/none
            MpiDefault=none
            SlurmdParameters=config_overrides
            SelectType=select/cons_tres
            SelectTypeParameters=CR_CPU
            SchedulerParameters=sched_interval=1,batch_sched_delay=0,bf_interval=1
            MessageTimeout=60
            KillWait=1
            GresTypes=gpu
            NodeName=node NodeHostname={host} NodeAddr={address} CPUs=2 Gres=gpu:2
            PartitionName=all Nodes=node Default=YES State=UP\n"
        );
        cluster.home.write("slurm.conf", configuration);
        // Slurm wants a device file for each GPU that it hands out.
        cluster.home.write("gres.conf", "Name=gpu File=/dev/null\nName=gpu File=/dev/zero\n");
        cluster.home.write("spool/made", "");
        cluster.run(&format!("mungekey --create --keyfile={home}/munge.key"));
        fs::set_permissions(&home, fs::Permissions::from_mode(0o755)).unwrap();

        cluster.spawn(&format!(
            "munged --foreground --socket={home}/munge.socket --key-file={home}/munge.key \
             --pid-file={home}/munge.pid --seed-file={home}/munge.seed"
        ));
        cluster.wait_until("munge", |it| it.home.path("munge.socket").exists());
        cluster.spawn("slurmctld -D");
        cluster.spawn("slurmd -D -N node");
        cluster.wait_until("the node", |it| it.run("sinfo -h -o %T") == "idle");
        cluster
    }

    fn command(&self, line: &str) -> Command {
        let mut words = line.split_whitespace();
        let mut command = Command::new(words.next().unwrap());
        command.args(words).env("SLURM_CONF", self.home.path("slurm.conf"));
        command.env("PATH", format!("{}:/usr/sbin", std::env::var("PATH").unwrap()));
        command
    }

    fn run(&self, line: &str) -> String {
        let output = self.command(line).output().expect("`tools/setup test` installs Slurm");
        String::from_utf8(output.stdout).unwrap().trim().into()
    }

    fn spawn(&mut self, line: &str) {
        let log = fs::File::options().create(true).append(true).open(self.home.path("log"));
        let daemon = self.command(line).stdout(Stdio::null()).stderr(log.unwrap()).spawn();
        self.daemons.push(Running(daemon.expect("`tools/setup test` installs Slurm")));
    }

    fn wait_until(&mut self, what: &str, is_done: impl Fn(&Self) -> bool) {
        wait_until(what, || {
            let are_alive = self.daemons.iter_mut().all(|it| it.0.try_wait().unwrap().is_none());
            assert!(are_alive, "{}", String::from_utf8_lossy(&self.home.read("log")));
            let has_failed = self.home.read("log").windows(11).any(|it| it == b"WTERMSIG 53");
            assert!(!has_failed, "a task could not open its log");
            is_done(self)
        });
    }
}

impl Drop for Cluster {
    /// Tasks would outlive the daemons.
    fn drop(&mut self) {
        if self.daemons.iter_mut().all(|it| matches!(it.0.try_wait(), Ok(None))) {
            self.run("scancel --partition=all");
            wait_until("the tasks to end", || self.run("squeue -h").is_empty());
        }
    }
}

/// Slurm listens where this machine's name leads, whatever it is told.
fn loopback_of(host: &str) -> Option<Ipv4Addr> {
    let hosts = fs::read_to_string("/etc/hosts").ok()?;
    let line = hosts.lines().find(|line| line.split_whitespace().skip(1).any(|it| it == host))?;
    line.split_whitespace().next()?.parse().ok().filter(Ipv4Addr::is_loopback)
}

#[test]
fn shards_are_merged_though_one_is_killed_and_requeued() {
    let name = fs::read_to_string("/proc/sys/kernel/hostname").unwrap();
    let Some(address) = loopback_of(name.trim()) else {
        let notice = "SKIPPED the Slurm test: /etc/hosts does not give this machine's name a \
                      loopback address, so Slurm would listen on the network";
        return writeln!(io::stderr(), "{notice}").unwrap();
    };
    let folder = Folder::new();
    let mut cluster = Cluster::start(name.trim().split('.').next().unwrap(), address);
    // A task cannot end while its report is a pipe that nobody reads.
    assert!(Command::new("mkfifo").arg(folder.path("report.1")).status().unwrap().success());
    let common = "lamp.gltf --size 32x24 --spp 3000 --aov normal -o a.exr -o a.png";
    let line =
        format!("submit {common} --shards 3 --checkpoint-every 0 --report report --output-dir");
    let mut submit = folder.command(&line);
    let output =
        submit.arg(AWKWARD).env("SLURM_CONF", cluster.home.path("slurm.conf")).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let jobs = String::from_utf8(output.stdout).unwrap();
    let (array, merge) = jobs.trim().split_once('\n').unwrap();
    assert!(cluster.run(&format!("scontrol show job {merge}")).contains("gres:gpu:1"));

    let work = fs::read_dir(folder.path(AWKWARD)).unwrap().next().unwrap().unwrap().path();
    cluster.wait_until("a checkpoint", |_| work.join("task.1.checkpoint").exists());
    cluster.run(&format!("scontrol requeue {array}_1"));
    let log = || fs::read_to_string(work.join(format!("{array}_1.log"))).unwrap();
    cluster.wait_until("the task to be killed", |_| log().contains("REQUEUE"));
    fs::remove_file(folder.path("report.1")).unwrap();
    cluster.wait_until("the merge", |it| {
        let reasons = it.run("squeue -h -o %r");
        assert!(!reasons.contains("DependencyNeverSatisfied"), "{}", log());
        reasons.is_empty()
    });
    assert!(log().contains("Resuming from") || log().contains("Kept 1"), "{}", log());

    folder.succeed(&format!("render {common}"));
    for image in ["a.exr", "a.png"] {
        folder.assert_same_to_rounding(image, &format!("{AWKWARD}/{image}"));
    }
    assert!(!work.join("task.1.checkpoint").exists() && !folder.path("ran").exists());
}

# usage: use_ondemand.rb LIB BIN FIRST_HALF SECOND_HALF HEARTBEAT
require "etc"
require "pathname"
require "ood_core"

lib, bin, *halves, heartbeat = ARGV
adapter = OodCore::Job::Factory.build(adapter: "torque", host: "head", lib: lib, bin: bin)

def expect(what)
  deadline = Time.now + 60
  until yield
    abort "never true: #{what}" if Time.now > deadline
    sleep 0.3
  end
end

def script(line, **options)
  OodCore::Job::Script.new(content: "#!/bin/sh\n#{line}\n", workdir: Dir.pwd, wall_time: 300, job_name: "sys/dashboard/job", **options)
end

first = adapter.submit(script(halves[0], submit_as_hold: true))
second = adapter.submit(script(halves[1], start_time: Time.now + 86_400))
info = adapter.info(first)
expect("info") { info.status.queued_held? && info.job_owner == Etc.getpwuid.name && info.wallclock_limit == 300 }
expect("the owner's jobs") { ([first, second] - adapter.info_where_owner(info.job_owner).map(&:id)).empty? }
adapter.hold(second)
expect("hold") { adapter.status(second).queued_held? }
adapter.delete(second)
expect("delete of a waiting job") { adapter.status(second).completed? }

second = adapter.submit(script(halves[1]), afterok: first)
adapter.release(first)
expect("release") { [first, second].all? { |id| adapter.status(id).completed? } }

running = adapter.submit(script(heartbeat))
expect("a start") { File.exist?("beats") && adapter.info_all.any? { |job| job.id == running && job.status.running? } }
expect("its node") { adapter.info(running).allocated_nodes.first.name.start_with?("n0") }
adapter.delete(running)
expect("delete") { adapter.status(running).completed? }
expect("an unknown job") { adapter.status("999999.head").completed? }

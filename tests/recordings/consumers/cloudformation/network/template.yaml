AWSTemplateFormatVersion: "2010-09-09"
Description: A network with a bucket for its logs
Parameters:
  Stage:
    Type: String
    Default: test
    AllowedValues:
      - test
      - live
Conditions:
  IsLive: !Equals [!Ref Stage, live]
Resources:
  Network:
    Type: AWS::EC2::VPC
    Properties:
      CidrBlock: 10.0.0.0/16
      EnableDnsSupport: true
      InstanceTenancy: default
      Tags:
        - Key: Stage
          Value: !Ref Stage
  Subnet:
    Type: AWS::EC2::Subnet
    Properties:
      VpcId: !Ref Network
      CidrBlock: 10.0.1.0/24
      AvailabilityZone: !Select [0, !GetAZs ""]
      MapPublicIpOnLaunch: false
  Firewall:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: Web traffic
      VpcId:
        Ref: Network
      SecurityGroupIngress:
        - IpProtocol: tcp
          FromPort: 443
          ToPort: 443
          CidrIp: 10.0.0.0/8
  Logs:
    Type: AWS::S3::Bucket
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      VersioningConfiguration: !If
        - IsLive
        - Status: Enabled
        - !Ref AWS::NoValue
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - ServerSideEncryptionByDefault:
              SSEAlgorithm: AES256
      LifecycleConfiguration:
        Rules:
          - Status: Enabled
            ExpirationInDays: 90
            Transitions:
              - StorageClass: GLACIER
                TransitionInDays: 30
Outputs:
  Bucket:
    Description: Holds the logs
    Value: !Ref Logs
